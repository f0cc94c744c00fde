"""Joins moves into a `Reel`, which gives each person's motion from start to end, a move at a time."""

import threading
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from core.base.errors import BadInput, stop_if
from core.body.body import Body
from core.body.look import Look
from core.world.clip import Clip
from core.world.performance import Performance
from core.world.worn import in_look, looks_of

UNNAMED = "Character"
NAME_BYTES = 48
"""Blender before version 5 cuts a name at 63 bytes, and its meshes and materials add to ours."""
SAME_JOINT_M = 1e-6


@dataclass(frozen=True, eq=False)
class Stretch:
    """One role during one move."""

    first: int
    clip: Clip
    """With speech mixed into the face, and a heading that goes on past ±π from the move before."""
    present: NDArray[np.bool_]
    """[frames]"""
    continues: bool
    """False at the start and after a cut, where they may be somewhere else altogether."""

    def travelling(self, root_motion: bool) -> Clip:
        """Without root motion they stay at the origin, and keep facing one way."""
        return self.clip if root_motion else replace(self.clip, path=np.zeros_like(self.clip.path))


@dataclass(frozen=True, eq=False)
class Role:
    """One character in one body. Someone who is recast has a role for each body."""

    who: str
    name: str
    """Printable, and unlike every other role's."""
    opening: Clip
    """Their first frame."""
    present: NDArray[np.bool_]
    """[F]: false while they are not in the scene or wait off stage, and once they are recast."""
    cuts: tuple[int, ...]
    """The first frame after each cut."""
    moves: Sequence[Performance]
    lengths: Sequence[int]
    plays: Sequence[bool]
    """These two are by move: its frames, and whether it has a clip for this role."""

    @property
    def body(self) -> Body:
        return self.opening.body

    def stretches(self, cancel: threading.Event | None = None) -> Iterator[Stretch]:
        """One for every move. In a move that has no clip for them, they hold their nearest pose."""
        last, first = self.opening, 0
        for number, frames in enumerate(self.lengths):
            stop_if(cancel)
            if self.plays[number]:
                clip = _played(self.moves[number], self.who)
                heading = np.unwrap(np.r_[last.path[:, 2], clip.path[:, 2]])[1:]
                clip = replace(clip, body=self.body, path=np.c_[clip.path[:, :2], heading])
            else:
                tracks = last.path, last.pelvis, last.rotations, last.face
                clip = Clip(self.body, last.fps, *(each.repeat(frames, axis=0) for each in tracks))
            yield Stretch(
                first, clip, self.present[first : first + frames], first > 0 and first not in self.cuts
            )
            last, first = clip[-1:], first + frames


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
    openings: dict[str, list[Clip]] = {who: [] for who in names}
    rates, lengths, cuts, casts = set(), list[int](), list[int](), []
    for move in performances:
        rates.add(move.fps)
        cuts += [sum(lengths)] if move.transition and lengths else []
        lengths.append(move.frames)
        casts.append({(who, _body_number(move, who, openings)): who in move.on_stage for who in move.clips})
    if len(rates) > 1:
        raise BadInput("Moves at {} and {} frames a second can't go in one file.".format(*sorted(rates)))
    castings = [(who, number) for who, each in openings.items() for number in range(len(each))]
    roles: list[Role] = []
    for who, number in sorted(castings, key=lambda each: each[1] > 0):
        name = _distinct(printable(names.get(who, who)) or UNNAMED, {role.name.casefold() for role in roles})
        present = np.repeat([each.get((who, number), False) for each in casts], lengths)
        plays = [(who, number) in each for each in casts]
        roles.append(Role(who, name, openings[who][number], present, (*cuts,), performances, lengths, plays))
    return Reel(tuple(roles), min(rates), sum(lengths), performances)


def in_costume(reel: Reel) -> Reel:
    """With a role for each outfit that anyone is seen in. Each is present while that outfit is worn."""
    roles, taken = list[Role](), {role.name.casefold() for role in reel.roles}
    for role in reel.roles:
        looks = _looks(role)
        outfits = dict.fromkeys(compress(looks, role.present)) or looks[:1]
        for number, look in enumerate(outfits):
            taken.add((name := _distinct(role.name, taken) if number else role.name).casefold())
            present = role.present & [each == look for each in looks]
            roles.append(replace(role, name=name, opening=in_look(role.opening, look), present=present))
    return replace(reel, roles=tuple(roles))


def as_first_seen(role: Role) -> Role:
    """In the outfit that they first appear in, from start to end."""
    return replace(role, opening=in_look(role.opening, _looks(role)[int(role.present.argmax())]))


def _looks(role: Role) -> list[Look]:
    """On each frame."""
    looks: list[Look] = []
    for number, (frames, plays) in enumerate(zip(role.lengths, role.plays, strict=True)):
        looks += looks_of(role.moves[number], role.who) if plays else [role.body.look] * frames
    return looks


def _body_number(move: Performance, who: str, openings: dict[str, list[Clip]]) -> int:
    """Which of their bodies they have in this move. A new one's first frame is added to `openings`."""
    known = openings.setdefault(who, [])
    alike = (number for number, each in enumerate(known) if _alike(each.body, move.clips[who].body))
    if (number := next(alike, len(known))) == len(known):
        known.append(_played(move, who)[:1])
    return number


def _played(move: Performance, who: str) -> Clip:
    return replace(move.clips[who], face=move.face(who))


def _alike(one: Body, other: Body) -> bool:
    """Each stored take carries its own copy of a body, so identity says nothing."""
    return one.look == other.look and bool(np.abs(one.joints - other.joints).max() < SAME_JOINT_M)


def printable(name: str, most_bytes: int = NAME_BYTES) -> str:
    """Without control characters and lone surrogates, which end or break a name in other programs."""
    kept = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in name)
    return " ".join(kept.split()).encode()[:most_bytes].decode(errors="ignore").strip()


def _distinct(name: str, taken: set[str]) -> str:
    candidates = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
    return next(each for each in candidates if each.casefold() not in taken)
