"""The vocabulary, and the grammars made from it."""
