"""The file formats that a scene or a program is written to."""
