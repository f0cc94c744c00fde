"""The user interface: the terminal app, whose main screen is the desk, and the command line."""

import os

# Textual holds each repaint for up to two of its frames, and reads this as it is imported. At its usual 60
# that wait is most of a key's latency. Nothing is painted more often: it paints only what has changed.
os.environ.setdefault("TEXTUAL_FPS", "240")
