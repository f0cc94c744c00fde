"""Training and scoring of the animator."""
