"""Physical checks on compiled motion. Each check has its own file, and all have the same signature."""
