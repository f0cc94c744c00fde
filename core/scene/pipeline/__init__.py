"""Makes one take from start to end: writing, animating, compiling and checking."""
