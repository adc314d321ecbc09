"""Damage of any strength, with the model-made labels that go with it."""
