"""The `handle` verb: work done with the hands, and holding a thing up, out or at someone."""
