"""What each persona does to its speaker's words and body, and to the other character."""
