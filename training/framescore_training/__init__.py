"""Trains, exports and evaluates framescore's default model."""
