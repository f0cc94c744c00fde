"""Voices, through Piper: who sounds how, each line's sound and timing, and moves fitted to them."""
