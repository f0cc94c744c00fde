"""A user's own rigged character: its file, its bones, its face, and the body that is measured from it."""
