"""The animator's training examples and held-out prompts."""
