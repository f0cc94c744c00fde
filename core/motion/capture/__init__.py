"""Captured and generated motion: from a file, to a motion that fits any body, to that body's frames."""
