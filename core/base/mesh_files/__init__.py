"""Readers of the model files that users bring, for a set or as a character."""
