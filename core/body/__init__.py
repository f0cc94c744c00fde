"""Looks, and the skeleton, soles and capsules built from their proportions."""
