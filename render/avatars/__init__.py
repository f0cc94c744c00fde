"""Users' own characters in motion: what drives their bones and shapes, their surfaces, and reading FBX."""
