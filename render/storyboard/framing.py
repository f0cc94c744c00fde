"""Finds the camera from which an event can be read, and the arrow that shows which way it goes."""

import math
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from core.body.rotations import X, Z, about_z, dot, length, unit
from core.body.skeleton import Array
from core.world.movables import carried, knob_of, opens, track_of
from core.world.things import Thing
from grammars.vocabulary import VERBS
from render.shots.blocking import Blocking
from render.shots.figures import IS_ARM
from render.shots.framing import Setups
from render.shots.shot import Shot, looking
from render.shots.sight import Sight
from render.storyboard.events import Event
from render.storyboard.wording import is_a_walk

BEARINGS_DEG, TILTS_DEG, FOVS_DEG = range(-180, 180, 15), (7, 22), (24, 40, 58)
FILL, TAG_M = 0.88, 0.16
"""The share of the picture that the subject takes up, with this much over each head for a name."""
THREE_QUARTERS_DEG, FROM_BEHIND_DEG = 45, 105
BEHIND_THE_WALL = 10.0
SHORT_OF_THE_WALL = 0.75
"""A wall between a camera and its target is not drawn, so one that shows a door aims this far towards it."""
OWN_SHOT = 0.8
"""The film's own shot is kept unless another view is better by this much."""
ARROW_S, WALK_S, ARROW_ABOVE_M, BESIDE_M = 0.55, 1.1, 0.13, 0.35


@dataclass(frozen=True)
class _Subject:
    people: tuple[str, ...]
    cloud: Array
    """[N, 3]: all that must be in the picture."""
    thing: Array | None
    """[F, 3]: the middle of the thing that must be seen."""


def arrow_of(blocking: Blocking, event: Event, right: Array = X) -> Array:
    """[N, 3], or nothing: the way that the event's person or thing goes. `right` is the picture's."""
    move, frame, verb, thing = blocking.move, event.frame, event.verb, event.thing
    doer, other = blocking.figures.get(event.who), blocking.figures.get(event.other or "")

    def around(track: Array, before_s: float = ARROW_S, after_s: float = ARROW_S) -> Array:
        return track[max(frame - round(before_s * move.fps), 0) : frame + round(after_s * move.fps) + 1]

    if doer is None:
        return np.zeros((0, 3))
    if other and verb in ("give", "take", "shove"):
        mine, theirs = (each.place("spine01")[frame] for each in (doer, other))
        shares = {"give": (0.25, 0.75), "take": (0.75, 0.25), "shove": (0.9, 1.6)}[verb]
        return mine + np.outer(np.linspace(*shares, 8), theirs - mine)
    if is_a_walk(event) or "door" in VERBS[verb].needs or verb == "stumble":
        return around(doer.place("root") * [1, 1, 0] + 0.05 * Z, WALK_S, WALK_S)
    if verb in ("stand", "sit", "fall"):
        gaps = (doer.head[frame] - each.head[frame] for each in blocking.figures.values() if each is not doer)
        beside = math.copysign(BESIDE_M, min(gaps, key=length, default=right) @ right) * right
        return doer.head[frame] + beside + np.outer((-0.4, 0) if verb == "stand" else (0.1, -0.3), Z)
    if thing and thing.name in move.things and thing.kind == "door":
        if verb == "close":
            return carried(track_of(thing, np.linspace(0.5, 0, 8)), knob_of(thing, -1))
        return around(carried(move.things[thing.name], knob_of(thing, -1)))
    if (
        thing
        and thing.name in move.things
        and verb in ("pick_up", "put_down", "drop", "throw", "slide", "pocket")
    ):
        track = blocking.thing(thing.name)[:, 1] + ARROW_ABOVE_M * Z * (verb != "drop")
        return around(
            track, *{"pick_up": (0.7, 0), "put_down": (0.6, 0.1), "pocket": (0.4, 0.3)}.get(verb, ())
        )
    return np.zeros((0, 3))


def closer_view(blocking: Blocking, event: Event, shot: Shot, aspect: float) -> Shot | None:
    """A still shot of the event, unless the film's own `shot` shows it about as well."""
    subject = _subject(blocking, event)
    if not (subject.people or subject.thing is not None):
        return None
    places, targets, lenses, costs = _cameras(subject.cloud, aspect)
    if event.thing and opens(event.thing):
        targets = places + SHORT_OF_THE_WALL * (targets - places)
    own = [each[event.frame - shot.first] for each in shot.track()]
    places, targets = np.vstack([own[0], places]), np.vstack([own[1], targets])
    lenses, costs = np.r_[shot.lens, lenses], np.r_[-OWN_SHOT, costs]
    still, none = replace(shot, first=0, end=1, places=shot.places[:1], targets=shot.targets[:1]), 0 * costs
    setups = replace(Setups.of(still), places=places, targets=targets, lenses=lenses, costs=costs)
    setups = replace(setups, travels=none, aspects=none, arcs=none)
    costs = costs + _costs(blocking, event, subject, setups, aspect)
    is_free = blocking.is_free(places)
    for row in np.argsort(costs).tolist():
        if row == 0:
            break
        if is_free[row] and blocking.is_apart(places[row, None], event.frame):
            (x, y, z), target = places[row].tolist(), tuple(targets[row].tolist())
            fov_deg = 2 * math.degrees(math.atan(lenses[row]))
            return Shot(
                "medium", 0, blocking.move.frames, subject.people, "", ((x, y, z),), (target,), fov_deg
            )
    return None


def _subject(blocking: Blocking, event: Event) -> _Subject:
    """Those who handle a thing or touch are framed from the hips up, and anyone else whole."""
    frame, verb, thing, figures = event.frame, VERBS[event.verb], event.thing, blocking.figures
    here = [who for who in figures if blocking.is_in[who][frame]]
    shown = list(figures) if "door" in verb.needs else here
    people = [who for who in (event.who, event.other or "") if who in shown]
    people = here if event.verb == "sound" else people
    is_held = thing is not None and thing.role == "held" and event.verb != "sound"
    is_close = is_held or event.verb == "gesture" or ("person" in verb.needs and event.verb != "shove")
    points = [arrow_of(blocking, event)]
    for figure in (figures[who] for who in people):
        body = [figure.skull[frame], figure.hands[frame], figure.place("root")[frame, None]]
        points += [*body, figure.skull[frame, :1] + TAG_M * Z, *([] if is_close else [figure.outline[frame]])]
    for each in (each for each in (thing, event.second) if each):
        if each.role == "held" or opens(each):
            points.append(_corners(blocking, each, frame))
    track = blocking.thing(thing.name).mean(axis=1) if thing and (is_held or opens(thing)) else None
    return _Subject(tuple(people), np.concatenate(points), track)


def _corners(blocking: Blocking, thing: Thing, frame: int) -> Array:
    if not opens(thing):
        return blocking.thing(thing.name)[frame]
    own = np.array(list(product((-0.6, 0.6), (0,), (0, 1.03)))) * thing.size
    return own @ about_z(thing.heading).T + thing.position


def _cameras(cloud: Array, aspect: float) -> tuple[Array, Array, Array, Array]:
    """Places, targets, lenses and costs of cameras all round, each as near as holds the cloud."""
    bearing, tilt, fov = np.radians(list(product(BEARINGS_DEG, TILTS_DEG, FOVS_DEG))).T
    back = np.stack([np.sin(bearing) * np.cos(tilt), -np.cos(bearing) * np.cos(tilt), np.sin(tilt)], axis=1)
    axes, lenses = looking(back, np.zeros(3)), np.tan(fov / 2)
    own = cloud @ axes
    middles = (own.max(axis=1) + own.min(axis=1)) / 2
    x, y, z = np.moveaxis(own - middles[:, None], 2, 0)
    away = (z + np.maximum(np.abs(x) / aspect, np.abs(y)) / (FILL * lenses[:, None])).max(axis=1)
    targets = np.einsum("cij,cj->ci", axes, middles)
    return targets + back * away[:, None], targets, lenses, 1.5 * (fov - fov.min()) ** 2 + 0.6 * tilt


def _costs(blocking: Blocking, event: Event, subject: _Subject, setups: Setups, aspect: float) -> Array:
    frame, places, people = event.frame, setups.places, subject.people
    sight, back = Sight(blocking, setups, np.array([frame]), frame, aspect), unit(places - setups.targets)
    x, y, z = np.moveaxis((subject.cloud - places[:, None]) @ looking(places, setups.targets), 2, 0)
    x, y = (each / (np.maximum(-z, 0.05) * setups.lenses[:, None]) for each in (x / aspect, y))
    costs = 6 * (np.maximum(np.abs(x), np.abs(y)) > 1).mean(axis=1) ** 0.5
    costs += 3 * np.maximum(np.log(2 * FILL / np.maximum(np.ptp(x, axis=1), np.ptp(y, axis=1))), 0)
    costs += 0.4 * (1 + back[:, 1]) + (6 * sight.crowding(people)[:, 0] if people else 0)
    costs += 3 * sight.furnished(length(places - setups.targets))
    for who in people:
        figure = blocking.figures[who]
        facing = about_z(figure.clip.path[frame, 2]) @ [0, -1, 0] + figure.ahead[frame] * [1, 1, 0]
        turned = np.degrees(
            np.arccos(np.clip(dot(unit((places - figure.head[frame]) * [1, 1, 0]), unit(facing)), -1, 1))
        )
        best_deg = 70 if len(people) == 2 or VERBS[event.verb].travels else THREE_QUARTERS_DEG
        best_deg = FROM_BEHIND_DEG if event.verb == "hide" else best_deg
        hips = sight.hidden(figure.place("root"), 0.2, sight.others(who))[:, 0]
        hidden = 4 * sight.hidden(figure.head, figure.radius, sight.others(who))[:, 0] + hips
        costs += (hidden + 1.2 * np.minimum(((turned - best_deg) / 45) ** 2, 3)) / len(people)
    if len(people) == 2:
        line = unit(np.subtract(*(blocking.figures[who].head[frame] for who in people)) * [1, 1, 0])
        costs += 3 * (back @ line) ** 2
    if subject.thing is not None and (thing := event.thing):
        bodies = np.tile(~IS_ARM, (len(blocking.figures), 1))
        costs += (1 if opens(thing) else 4) * sight.hidden(subject.thing, 0.06, bodies, thing.name)[:, 0]
        if opens(thing):
            outward = about_z(thing.heading)[:, 1]
            costs += 6 * (1 + back @ outward) ** 2 + BEHIND_THE_WALL * (
                (places - thing.position) @ outward > 0
            )
    return np.asarray(costs)
