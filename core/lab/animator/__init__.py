"""Makes training data for the animator, trains it and evaluates it."""
