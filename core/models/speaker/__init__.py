"""Writes a character's move: its line, its actions and its mood."""
