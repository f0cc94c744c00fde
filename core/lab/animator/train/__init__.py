"""Trains the animator's adapter."""
