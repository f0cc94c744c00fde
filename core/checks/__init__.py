"""The checker: one check a file, all with the same signature."""
