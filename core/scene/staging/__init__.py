"""Turns a move and the state of the world into steps, and lists what can be done there."""
