"""Readers of the mesh files that users bring into a set."""
