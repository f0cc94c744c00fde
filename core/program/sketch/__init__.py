"""Sketches, the beats that the small animator writes: `grammars/shorthand.py` gives the language."""

from core.program.sketch.agreement import agrees, held_to
from core.program.sketch.goals import reaching
from core.program.sketch.reading import read_sketch
from core.program.sketch.writing import draft_sketch, write_sketch

__all__ = ["agrees", "draft_sketch", "held_to", "reaching", "read_sketch", "write_sketch"]
