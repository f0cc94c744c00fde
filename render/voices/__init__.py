"""Text to speech with Piper: casting voices, each line's audio and timing, and fitting moves to them."""
