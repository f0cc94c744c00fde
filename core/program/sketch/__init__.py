"""Sketches, the beats that the small animator writes: `grammars/shorthand.py` gives the language."""

from core.program.sketch.agreement import agrees, held_to
from core.program.sketch.reading import read_sketch
from core.program.sketch.writing import write_sketch

__all__ = ["agrees", "held_to", "read_sketch", "write_sketch"]
