"""Decides from a compiled clip alone whether it does what was asked. `verdict.judge` is the way in."""
