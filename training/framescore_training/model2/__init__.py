"""The recipe of model 2, the embedded one. It goes when model 3 replaces it."""
