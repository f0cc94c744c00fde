"""Writes the beats of a motion program with a trained adapter."""
