"""Style values per frame. A primitive overrides a beat's mood, which overrides the program's style."""

from collections.abc import Iterable, Mapping

import numpy as np

from core.body.skeleton import Array
from core.program.moods import NEUTRAL, mixed_style
from core.program.schema import Beat, Program
from core.world.curves import swell

BEAT_MOOD_STRENGTH = 0.9
BLEND_TICKS = 12


def overrides(program: Program, beat: Beat) -> dict[str, float]:
    """The style values that hold during one beat."""
    values: dict[str, float] = {}
    if mood := beat.args.get("mood"):
        values = {**NEUTRAL, **mixed_style({"exhausted" if mood == "tired" else mood: BEAT_MOOD_STRENGTH})}
    for primitive in program.primitives:
        if primitive.beat == beat.id:
            values.update(primitive.params)
    return values


def style_tracks(
    style: Mapping[str, float], styled: Iterable[tuple[float, float, Mapping[str, float]]], ticks: Array
) -> dict[str, Array]:
    """Each style value, frame by frame, given each override's start and end. Degrees come as radians."""
    tracks = {name: np.full(len(ticks), float(value)) for name, value in style.items()}
    for start, end, values in styled:
        weight = swell(ticks, start - BLEND_TICKS * (start <= 0), BLEND_TICKS, end + BLEND_TICKS, BLEND_TICKS)
        for name, value in values.items():
            tracks[name] += weight * (value - tracks[name])
    return {name: np.radians(track) if name.endswith("_deg") else track for name, track in tracks.items()}
