"""The meshes of sets, for drawing and for export."""
