"""Reads ordinary English into steps. Its door is `core.program.phrases`."""
