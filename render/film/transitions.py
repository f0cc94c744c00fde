"""Fades and dissolves. They take up frames that the moves already have, so a film is no longer for them."""

import numpy as np

from core.world.performance import Performance

TRANSITION_S = 1.0


def transition_frames(move: Performance) -> int:
    """The frames that each of its transitions takes. A short move is shared between them."""
    count = (move.transition in ("fade", "dissolve")) + move.fades_out
    return max(min(round(TRANSITION_S * move.fps), move.frames // max(count, 1)), 1)


def is_dissolving(move: Performance, frame: int) -> bool:
    """Whether that frame shows some of the last picture before the cut."""
    return move.transition == "dissolve" and frame < transition_frames(move)


def brightness(move: Performance, frame: int) -> float:
    """From 0 for black to 1, as the move fades in or out."""
    frames = transition_frames(move)
    coming = min(frame / frames, 1) if move.transition == "fade" else 1
    return coming * (min((move.frames - 1 - frame) / frames, 1) if move.fades_out else 1)


def with_transitions(
    picture: np.ndarray, move: Performance, frame: int, outgoing: np.ndarray | None
) -> np.ndarray:
    """The picture of that frame as it is shown. With no `outgoing` picture, a dissolve is a plain cut."""
    frames, shown = transition_frames(move), brightness(move, frame)
    if outgoing is not None and is_dissolving(move, frame):
        picture = _mixed(outgoing, picture, (frame + 1) / (frames + 1))
    return picture if shown == 1 else _mixed(np.zeros_like(picture), picture, shown)


def _mixed(one: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    return np.asarray(one * np.float32(1 - share) + other * np.float32(share) + 0.5).astype(np.uint8)
