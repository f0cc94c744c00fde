"""Sending a thing off: dropping, throwing and sliding it."""
