"""What a model sees of a frame, in the integer arithmetic that the core uses."""
