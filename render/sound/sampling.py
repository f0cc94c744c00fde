"""The rate of every sound. It stands apart, so that voices can be listed without importing scipy."""

RATE = 24_000
"""Samples a second."""
