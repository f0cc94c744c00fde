"""Going places: walks, runs, turns, steps and jumps."""
