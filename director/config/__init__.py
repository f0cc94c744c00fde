"""The user's settings, themes, keys and recent scenes."""
