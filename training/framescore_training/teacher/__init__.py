"""A large model that predicts people's ratings, and so labels pictures that nobody rated."""
