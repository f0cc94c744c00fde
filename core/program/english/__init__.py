"""Reads ordinary English into steps. Its door is `core.program.english.parse`."""
