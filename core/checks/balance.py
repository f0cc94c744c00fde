"""Checks that a still body has its centre of mass over what it stands, kneels, sits, lies or leans on."""

import numpy as np

from core.body.collision import MASSES
from core.body.rotations import about_z, length
from core.body.skeleton import Array
from core.checks.report import Finding
from core.checks.subject import Subject

LIMIT_PERCENT = 10
STILL_MS = 0.08
STILL_FEET_MS = 0.05
SUPPORTS_M = 0.025
"""Flesh and clothes reach the floor from a capsule that is this near it."""
SOLE_SUPPORTS_M = 0.01
EDGE_M = 0.01
"""A sole's points lie this far inside its edge."""
_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def centre_of_mass(subject: Subject) -> Array:
    weighed = [MASSES[name.partition(".")[0]] * ends.mean(axis=1) for name, ends in subject.capsules.items()]
    return np.sum(weighed, axis=0)


def balance(subject: Subject) -> Finding:
    centre, still = centre_of_mass(subject), ~subject.athletic
    if len(subject) > 1:
        still &= length(np.gradient(centre, axis=0)) * subject.fps < STILL_MS
        still &= length(np.gradient(subject.soles, axis=0)).max(axis=1) * subject.fps < STILL_FEET_MS
    frames = np.flatnonzero(still)
    if not frames.size:
        return Finding(0.0, LIMIT_PERCENT, "%", 0, "root", detail="no frame is still")
    soles, parts = subject.soles[frames], subject.undersides[frames].reshape(len(frames), -1, 3)
    touching = np.concatenate(
        [soles[..., 2] < SOLE_SUPPORTS_M, parts[..., 2] < SUPPORTS_M * subject.body.scale], 1
    )
    for seat in subject.seats:
        corners = (
            np.array([(-1, -1, 0), (-1, 1, 0), (1, 1, 0), (1, -1, 0)]) * [*seat.seat, 0] / 2
        ) @ about_z(seat.heading).T
        parts = np.concatenate([parts, corners + subject.places(seat)[frames, None]], axis=1)
        touching = np.c_[touching, np.tile(subject.seated[frames, None], 4)]
    if subject.leant_on.any():
        parts = np.concatenate([parts, _bearing_points(subject, frames)], axis=1)
        touching = np.c_[touching, ((subject.support_gaps < SUPPORTS_M) & subject.leant_on[:, None])[frames]]
    offsets = (np.concatenate([soles, parts], axis=1) - centre[frames, None])[..., :2]
    # The centre is outside the support's hull if, in some direction, all of the support is behind it.
    outside = -np.where(touching[..., None], offsets @ _DIRECTIONS, -1).max(axis=1).min(axis=1)
    share = 100 * float(np.mean(outside > EDGE_M))
    frame = int(frames[np.argmax(outside)])
    return Finding(share, LIMIT_PERCENT, "%", frame, "root", detail="of still frames are off balance")


def _bearing_points(subject: Subject, frames: Array) -> Array:
    """[F, C, 3]: of each capsule, about the point that is nearest to what they lean on."""
    radii = np.array([capsule.radius for capsule in subject.body.capsules.values()])
    ends = np.stack(list(subject.capsules.values()), axis=1)[frames]
    ring = radii[:, None, None, None] * np.c_[_DIRECTIONS.T[::9], np.zeros(8)]
    points = (ends[:, :, :, None] + ring).reshape(len(frames), len(radii), -1, 3)
    nearest = subject.supports.across(points).min(axis=-1).argmin(axis=-1)
    return np.take_along_axis(points, nearest[..., None, None], axis=2)[:, :, 0]
