"""The verbs that move two people."""
