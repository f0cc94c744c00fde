"""The operations on a scene that `Production` offers."""
