"""The tracks of a reel other than its people: the sets and their things, the cameras, and the lines."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from core.base.errors import stop_if
from core.body.rotations import about_z, to_quaternion
from core.body.skeleton import Array
from core.scene.record.scene import Note
from core.world.performance import Performance
from core.world.things import Set
from render.export.reel import Reel, printable
from render.export.rig import unbroken
from render.film.transitions import TRANSITION_S
from render.sets.decor import Piece, pieces_of
from render.sets.worked import worked_in
from render.shots import Shot, plan_shots
from render.shots.shot import looking

ASPECT = 16 / 9
"""That of the cameras in a file that has no picture size."""
LINE_BYTES = 2_000


@dataclass(frozen=True, eq=False)
class Angle:
    """One camera, from a cut to the next."""

    name: str
    shot: Shot
    """The first of those that it runs through."""
    first: int
    places: Array
    """[frames, 3]"""
    targets: Array

    @property
    def end(self) -> int:
        return self.first + len(self.places)

    @property
    def turns(self) -> Array:
        """[frames, 3, 3]: it looks down its own −Z, with +Y up."""
        return looking(self.places, self.targets)

    @property
    def is_still(self) -> bool:
        return not (np.ptp(self.places, axis=0).any() or np.ptp(self.targets, axis=0).any())


@dataclass(frozen=True, eq=False)
class Prop:
    piece: Piece
    poses: Array
    """[F, 7], or [1, 7] if it never moves: its place and quaternion."""
    shown: np.ndarray
    """[F]: false while it is cut away for the camera, is in a pocket, or has left with someone."""


@dataclass(frozen=True, eq=False)
class Decor:
    """One set. If the director changes anything in it, it is another."""

    name: str
    stage: Set
    present: np.ndarray
    """[F]"""
    props: tuple[Prop, ...]


@dataclass(frozen=True)
class Cue:
    """One move."""

    first: int
    end: int
    who: str
    verbs: tuple[str, ...]
    line: str
    spoken: int
    """The frame on which the line begins."""
    also: tuple[tuple[str, str, int], ...] = ()
    """In dual dialogue, each other speaker, their line and its frame."""
    scene_marks: tuple[tuple[int, str], ...] = ()
    """A frame and a text for the cut before it and the fade-out that ends it: "Dissolve to: INT. BAR"."""


@dataclass(frozen=True, eq=False)
class StageTracks:
    decors: tuple[Decor, ...]
    angles: tuple[Angle, ...]
    cues: tuple[Cue, ...]


@dataclass
class _Use:
    """A set, as it is gathered: for each thing that can move, its poses and whether it is seen, by move."""

    stage: Set
    present: np.ndarray
    moves: dict[str, list[tuple[slice, Array, np.ndarray]]] = field(default_factory=dict)


def stagecraft(reel: Reel, aspect: float, cancel: threading.Event | None) -> StageTracks:
    """With cameras for a picture of this width over height."""
    names = {role.who: role.name for role in reversed(reel.roles)}
    uses: list[_Use] = []
    angles: list[Angle] = []
    cues: list[Cue] = []
    for move, shots in zip(reel.moves, plan_shots(reel.moves, aspect, names), strict=True):
        stop_if(cancel)
        cues.append(_cue(move, cues[-1].end if cues else 0))
        frames, stage = slice(cues[-1].first, cues[-1].end), replace(move.start.set, marks={})
        for shot in shots:
            _add_shot(angles, shot, frames.start)
        if not (use := next((each for each in uses if each.stage == stage), None)):
            uses.append(use := _Use(stage, np.zeros(reel.frames, dtype=bool)))
        use.present[frames] = True
        for piece in (each for each in _pieces(reel, stage) if each.moves):
            use.moves.setdefault(piece.name, []).append(
                (frames, piece.track(move), piece.seen(move, move.on_stage))
            )
    eyes = [np.concatenate([getattr(each, track) for each in angles]) for track in ("places", "targets")]
    decors = [
        Decor(
            name,
            use.stage,
            use.present,
            tuple(_prop(each, use.moves, *eyes) for each in _pieces(reel, use.stage)),
        )
        for name, use in zip(_set_names(uses), uses, strict=True)
    ]
    return StageTracks(tuple(decors), tuple(angles), tuple(cues))


def _pieces(reel: Reel, stage: Set) -> tuple[Piece, ...]:
    return pieces_of(stage, worked=worked_in(reel.moves, stage))


def _cue(move: Performance, first: int) -> Cue:
    verbs = tuple(dict.fromkeys(span.verb for span in move.spans))
    words = move.speech.words if move.speech else ()
    line = printable(move.speech.line, LINE_BYTES) if move.speech else ""
    spoken = first + min(int(words[0].start_s * move.fps), move.frames - 1) if words else first
    also = tuple((each.who, printable(each.speech.line, LINE_BYTES), first) for each in move.alongside)
    cut = Note("cut", None, move.heading, move.start.set.name, move.transition or "").english({})
    marks = [(first, printable(cut, LINE_BYTES))] * bool(move.transition)
    marks += [(first + max(move.frames - round(TRANSITION_S * move.fps), 0), "Fade out")] * move.fades_out
    return Cue(first, first + move.frames, move.who, verbs, line, spoken, also, tuple(marks))


def _add_shot(angles: list[Angle], shot: Shot, move_first: int) -> None:
    places, targets = shot.track()
    if shot.continues:
        last = angles.pop()
        angles.append(replace(last, places=np.r_[last.places, places], targets=np.r_[last.targets, targets]))
    else:
        name = printable(f"Shot {len(angles) + 1:02} {shot.caption}")
        angles.append(Angle(name, shot, move_first + shot.first, places, targets))


def _set_names(uses: list[_Use]) -> Iterator[str]:
    names = [printable(each.stage.name) for each in uses]
    for number, name in enumerate(names):
        yield f"Set {name} {before + 1}" if (before := names[:number].count(name)) else f"Set {name}"


def _prop(
    piece: Piece, moves: Mapping[str, list[tuple[slice, Array, np.ndarray]]], cameras: Array, targets: Array
) -> Prop:
    shown, poses = (
        piece.shown(cameras, targets),
        np.r_[piece.place, to_quaternion(about_z(piece.heading))][None],
    )
    if piece.moves:
        poses = np.repeat(moves[piece.name][0][1][:1], len(cameras), axis=0)
        for frames, track, seen in moves[piece.name]:
            poses[frames], poses[frames.stop :] = track, track[-1]
            shown[frames] &= seen
        poses[:, 3:] = unbroken(poses[:, 3:] / np.linalg.norm(poses[:, 3:], axis=1, keepdims=True))
    return Prop(piece, poses if np.ptp(poses, axis=0).any() else poses[:1], shown)
