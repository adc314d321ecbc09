"""Figures and contact sheets on held-out data."""
