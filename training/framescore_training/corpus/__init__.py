"""The labelled views that a student learns from."""
