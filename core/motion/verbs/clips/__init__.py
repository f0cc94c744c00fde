"""Playing motions from the library."""
