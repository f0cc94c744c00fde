"""The meshes of people: skin, face, hair and clothes."""
