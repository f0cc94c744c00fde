"""Builds steps, and turns them into a program by rules."""
