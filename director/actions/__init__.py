"""What the keys of the desk do, a module for each group. Each asks `Production`, and shows the answer."""
