"""Has the language model restate a stage direction in our own verbs."""
