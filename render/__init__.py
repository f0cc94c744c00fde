"""Surfaces and pictures."""
