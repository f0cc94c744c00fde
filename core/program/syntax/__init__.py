"""Parses, validates and formats a program's text and JSON forms."""
