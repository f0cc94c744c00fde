"""Plays performances in the app: the playlist, the clock, and frames rendered ahead of time."""
