"""Creates Blender's keyframes, its actions, and the NLA strips that play the actions in sequence."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

Data = dict[str, Any]
Track = tuple[str, int, str, np.ndarray, int]
"""A property's path and index, its group, a value for each frame, and an interpolation."""

ABSENT_SCALE = 1e-4
"""Too small to see. Zero would leave the FBX exporter with matrices that it can't invert."""
STILL = 1e-7
CONSTANT, LINEAR = 0, 1
"""Blender's numbers for a key's interpolation."""


def tracks(path: str, values: np.ndarray, interpolation: int = LINEAR, group: str = "Motion") -> list[Track]:
    """For values [F] or [F, N]."""
    columns = values.reshape(len(values), -1).T.astype(float)
    return [(path, index, group, column, interpolation) for index, column in enumerate(columns)]


def animate(owner: Any, name: str, moving: Sequence[Track], first: int = 0) -> None:
    """With one action, whose keys start on frame `first`."""
    if moving:
        curves = _new_curves(owner, name)
        for track in moving:
            _add_curve(curves, track, first)


def animate_move(owner: Any, moving: Sequence[Track], move: Data, suffix: str = "") -> None:
    """With one more action, which starts on its own frame 0 and is played from the move's `first`."""
    animation = owner.animation_data or owner.animation_data_create()
    row = animation.nla_tracks[0] if animation.nla_tracks else animation.nla_tracks.new()
    row.name = "Moves"
    animate(owner, move["name"] + suffix, moving)
    action, animation.action = animation.action, None
    lay_strip(row, action, move["first"], max(len(moving[0][3]) - 1, 1))


def lay_strip(row: Any, action: Any, first: int, frames: int, slot: Any = None) -> None:
    """Plays an action on an NLA track from frame `first`, through its first slot unless another is given."""
    action.use_frame_range, action.frame_start, action.frame_end = True, 0, frames
    strip = row.strips.new(action.name, first, action)
    if slot or getattr(strip, "action_slot", True) is None:
        strip.action_slot = slot or action.slots[0]


def _new_curves(owner: Any, name: str) -> Any:
    """The empty list of curves of a new action on `owner`. From Blender 4.4 that lies in a slot."""
    animation = owner.animation_data_create()
    action = animation.action = bpy.data.actions.new(name)
    if bpy.app.version < (5, 0):
        return action.fcurves
    animation.action_slot = action.slots.new(owner.id_type, name)
    return (
        action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(animation.action_slot).fcurves
    )


def _add_curve(curves: Any, track: Track, first: int) -> None:
    """A key on every frame, less those in the middle of a hold."""
    path, index, group, values, interpolation = track
    grouping = {"action_group" if bpy.app.version < (5, 0) else "group_name": group}
    curve = curves.new(path, index=index, **grouping)
    moves = np.abs(np.diff(values)) > STILL
    frames = np.flatnonzero(np.concatenate([[True], moves]) | np.concatenate([moves, [False]]))
    points = np.empty((len(frames), 2), np.float32)
    points[:, 0], points[:, 1] = first + frames, values[frames]
    curve.keyframe_points.add(len(frames))
    curve.keyframe_points.foreach_set("co", points.ravel())
    curve.keyframe_points.foreach_set("interpolation", [interpolation] * len(frames))
    curve.update()
