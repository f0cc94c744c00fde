"""What depends on the terminal itself: graphics, typed-ahead keys and the external editor."""
