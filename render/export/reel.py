"""Joins moves into a `Reel`, which has one continuous full-length clip for each person."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.base.errors import BadInput
from core.body.body import Body
from core.world.clip import Clip
from core.world.performance import Performance

UNNAMED = "Character"
NAME_BYTES = 48
"""Blender before version 5 cuts a name at 63 bytes, and its meshes and materials add to ours."""
SAME_JOINT_M = 1e-6


@dataclass(frozen=True, eq=False)
class Role:
    """One character in one body. Someone who is recast has a role for each body."""

    who: str
    name: str
    """Printable, and unlike every other role's."""
    clip: Clip
    """With speech mixed into the face. While they are not in the cast it holds their nearest pose."""
    present: NDArray[np.bool_]
    """[F]: false while they are not in the scene or wait off stage, and once they are recast."""
    cuts: tuple[int, ...] = ()
    """The first frame after each cut, where they may be somewhere else altogether."""


@dataclass(frozen=True, eq=False)
class Reel:
    roles: tuple[Role, ...]
    """Each character's first body, in cast order, and after those the bodies that they were recast to."""
    fps: int
    frames: int
    moves: Sequence[Performance]


def splice(performances: Sequence[Performance], names: Mapping[str, str]) -> Reel:
    """Cast order is that of `names`, then of first appearance."""
    if not performances:
        raise BadInput("There is nothing to export yet: commit a turn first.")
    rates = sorted({performance.fps for performance in performances})
    if len(rates) > 1:
        raise BadInput(f"Moves at {rates[0]} and {rates[1]} frames a second can't go in one file.")
    bodies = _bodies(performances, names)
    castings = [(who, each[0]) for who, each in bodies.items()]
    castings += [(who, body) for who, each in bodies.items() for body in each[1:]]
    roles: list[Role] = []
    for who, body in castings:
        name = _distinct(printable(names.get(who, who)) or UNNAMED, {role.name.casefold() for role in roles})
        roles.append(_role(who, name, body, performances))
    return Reel(tuple(roles), rates[0], sum(performance.frames for performance in performances), performances)


def _bodies(performances: Sequence[Performance], names: Mapping[str, str]) -> dict[str, list[Body]]:
    bodies: dict[str, list[Body]] = {who: [] for who in names}
    for performance in performances:
        for who, clip in performance.clips.items():
            if not any(_alike(clip.body, body) for body in bodies.setdefault(who, [])):
                bodies[who].append(clip.body)
    return {who: each for who, each in bodies.items() if each}


def _alike(one: Body, other: Body) -> bool:
    """Each stored take carries its own copy of a body, so identity says nothing."""
    return one.look == other.look and bool(np.abs(one.joints - other.joints).max() < SAME_JOINT_M)


def _role(who: str, name: str, body: Body, performances: Sequence[Performance]) -> Role:
    played, plays, seen, lengths, cuts = [], [], [], [], []
    for each in performances:
        plays.append(who in each.clips and _alike(each.clips[who].body, body))
        seen.append(plays[-1] and who in each.on_stage)
        lengths.append(each.frames)
        played += [each] * plays[-1]
        cuts += [sum(lengths) - each.frames] * bool(each.transition and lengths[1:])
    present, shown = np.repeat(seen, lengths), np.maximum(np.cumsum(np.repeat(plays, lengths)) - 1, 0)
    path, pelvis, rotations = (
        np.concatenate([getattr(each.clips[who], track) for each in played])[shown]
        for track in ("path", "pelvis", "rotations")
    )
    path[:, 2] = np.unwrap(path[:, 2])
    face = np.concatenate([each.face(who) for each in played])[shown]
    return Role(who, name, Clip(body, played[0].fps, path, pelvis, rotations, face), present, tuple(cuts))


def printable(name: str, most_bytes: int = NAME_BYTES) -> str:
    """Without control characters and lone surrogates, which end or break a name in other programs."""
    kept = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in name)
    return " ".join(kept.split()).encode()[:most_bytes].decode(errors="ignore").strip()


def _distinct(name: str, taken: set[str]) -> str:
    candidates = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
    return next(each for each in candidates if each.casefold() not in taken)
