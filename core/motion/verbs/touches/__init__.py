"""A hand on one's own body or on another's, and other small contacts between two."""
