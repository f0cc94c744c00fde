"""Training the adapter with which a model reads a script's directions."""
