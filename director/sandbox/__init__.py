"""The sandbox, which previews any look in any figure style with any motion."""
