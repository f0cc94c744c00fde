"""Draws frames with OpenGL, inside the picture worker."""
