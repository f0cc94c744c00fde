"""Text for the terminal: sanitizing, markup, labels and highlighting."""
