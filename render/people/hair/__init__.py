"""Hairstyles and hats."""
