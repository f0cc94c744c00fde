"""Plans the shots of each move. A move's plan depends only on that move and the shot before it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from core.body.rotations import length, unit
from core.body.skeleton import Array
from core.world.curves import ease
from core.world.performance import Performance
from render.shots.activity import Activity
from render.shots.axis import may_cut
from render.shots.blocking import Blocking
from render.shots.captions import caption
from render.shots.costs import Trial
from render.shots.coverage import Coverage
from render.shots.cuts import Cuts
from render.shots.empty_set import empty_shot
from render.shots.framing import SIZES, Setups, frame, holds
from render.shots.shot import LEAST_S, Point, Shot
from render.shots.sight import Sight
from render.shots.subject import in_frame
from render.shots.wish import Wish

WIDESCREEN = 16 / 9
CUT = 0.6
"""What one more cut must gain."""
LOST_SHARE = 0.2
"""A passage that loses the speaker's face for more of its speech is tried in two shots."""
STALE_S = 9.0
"""A shot that has run for this long is not carried into another passage by choice."""
SCRAP_S = 0.5
"""A shot that runs on to within this of a move's end takes the rest of it too."""
SETTLED_S, HASTE = 3.0, 2.5
"""A cut away from a shot that has run for less than the first costs up to the second."""
ROAMS = 0.12
"""A shot that runs on pans with a head that moves by more than this share of the picture's height."""
DOLLIES_M, DOLLY_WAYS = (0.25, 0.5, 0.8), ((0, 0, 1), (0, 1, 0), (1, 0, 0), (-1, 0, 0))
"""How far a camera gets out of someone's way, and where: back, up, right or left."""
BACKING_M = 0.25


def plan_shots(
    performances: Sequence[Performance], aspect: float = WIDESCREEN, names: Mapping[str, str] | None = None
) -> Iterator[tuple[Shot, ...]]:
    """Each move's shots, for a picture of this width over height. `names`, by id, are for the captions.

    Each move is read once, and let go before the next. Draw one with `View(shots=...)`.
    """
    before = None
    for index, move in enumerate(performances):
        closes = index == len(performances) - 1
        shots = plan_move(move, before, aspect, names, opens=index == 0, closes=closes)
        before = shots[-1]
        yield shots


def plan_move(
    move: Performance,
    before: Shot | None = None,
    aspect: float = WIDESCREEN,
    names: Mapping[str, str] | None = None,
    *,
    opens: bool = False,
    closes: bool = False,
) -> tuple[Shot, ...]:
    """`before` is the previous move's last shot. A film `opens` wide, and `closes` on no scrap of a shot."""
    # No shot runs on across a cut, or into another place.
    if move.transition or (before and before.set_name != move.start.set.name):
        before, opens = None, True
    if not in_frame(move):
        return (empty_shot(move, before, aspect),)
    closes = closes or move.before_cut or move.fades_out
    known = {who: each.name or who for who, each in move.start.people.items()} | dict(names or {})
    return _Planner(move, aspect, known, opens, closes).plan(before)


@dataclass(frozen=True)
class _Choice:
    shot: Shot
    cost: float
    lost: float = 0.0


class _Planner:
    def __init__(
        self, move: Performance, aspect: float, names: Mapping[str, str], opens: bool, closes: bool
    ) -> None:
        self._blocking, self._least = Blocking(move), math.ceil(LEAST_S * move.fps)
        self._move, self._aspect, self._names, self._closes = self._blocking.move, aspect, names, closes
        self._activity = Activity(self._blocking, self._least, opens)
        self._cuts = Cuts(self._blocking, self._activity, self._least, closes)
        self._coverage = Coverage(self._blocking, self._activity, self._least, self._cuts.asides)

    def plan(self, before: Shot | None) -> tuple[Shot, ...]:
        shots: list[Shot] = []
        end = self._move.frames
        owed = min(max(self._least - before.held - before.frames, 0), end) if before else 0
        scrap = self._least if self._closes else SCRAP_S * self._move.fps * bool(owed)
        if before and (end - owed < scrap or end < SCRAP_S * self._move.fps) and not self._move.shot:
            owed = end
        if before and owed and (held := self._run_on(before, owed)) and self._suits(held):
            shots.append(before := held)
        first = shots[-1].end if shots else 0
        if first == end:
            return tuple(shots)
        after_reaction = before is not None and before.kind == "reaction"
        for start, stop in [(first, end)] if self._move.shot else self._cuts.passages(first, after_reaction):
            for shot in self._cover(start, stop, before):
                if shot.continues and shots:
                    shot = _lengthened(shots.pop(), shot.end)
                shots.append(before := shot)
        return tuple(shots)

    def _suits(self, shot: Shot) -> bool:
        """Whether a shot that runs on holds all who speak at once, and nobody who speaks off screen."""
        if self._move.alongside:
            speakers = {each.who for each in self._move.lines}
            return shot.kind in ("wide", "two_shot") and speakers <= set(shot.people)
        if not self._blocking.off_frame:
            return True
        still, moments = (
            replace(shot, places=shot.places[-1:], targets=shot.targets[-1:]),
            np.array([0, -1]) % shot.end,
        )
        sight = Sight(self._blocking, Setups.of(still), moments, 0, self._aspect)
        return not sight.shows_any(self._blocking.off_frame).any()

    def _cover(self, first: int, end: int, before: Shot | None) -> list[Shot]:
        """One shot, or two if the speaker turns too far for one."""
        whole = self._best(first, end, before)
        best, cost = [whole.shot], whole.cost - CUT
        if whole.lost > LOST_SHARE and end - first >= 2 * self._least and not self._move.shot:
            speech = first + np.flatnonzero(self._blocking.speaking[first:end])
            cuts = np.clip([speech[len(speech) // 2], speech[-1] + 3], first + self._least, end - self._least)
            for cut in dict.fromkeys(cuts.tolist()):
                early = self._best(first, cut, before)
                late = self._best(cut, end, early.shot)
                share = float(np.clip((speech < cut).mean(), 0.25, 0.75))
                if (both := share * early.cost + (1 - share) * late.cost) < cost:
                    best, cost = [early.shot, late.shot], both
        return best

    def _best(self, first: int, end: int, before: Shot | None) -> _Choice:
        if self._move.shot:
            wishes = [self._coverage.chosen(self._move.shot, first, end)]
        else:
            wishes = self._coverage.wishes(first, end)
        best, ran_s = None, (before.held + before.frames) / self._move.fps if before else math.inf
        haste = HASTE * max((SETTLED_S - ran_s) / (SETTLED_S - LEAST_S), 0)
        for wish in wishes:
            trial = Trial(self._blocking, wish, first, end, self._aspect, before)
            for choose, extra in ((self._carried_on, 0.0), (self._set_up, haste)):
                is_open = best is None or best.cost > wish.cost + extra
                if (
                    is_open
                    and (choice := choose(trial))
                    and (best is None or choice.cost + extra < best.cost)
                ):
                    best = replace(choice, cost=choice.cost + extra)
        return best or _Choice(self._backed_away(first, end, before), math.inf)

    def _set_up(self, trial: Trial) -> _Choice | None:
        setups, costs, lost = trial.ranked(
            frame(self._blocking, trial.wish, trial.first, trial.end, self._aspect)
        )
        for row, places in enumerate(setups.at(slice(None))[0]):
            if self._blocking.is_clear(places, trial.first):
                shot = self._shot(trial.wish, trial.first, setups.only(np.array([row])))
                return _Choice(shot, trial.wish.cost + float(costs[row]), float(lost[row]))
        return None

    def _carried_on(self, trial: Trial) -> _Choice | None:
        """The shot before, if it is the one wished for and still frames its people."""
        before, wish = trial.before, trial.wish
        if before is None or (before.thing, SIZES[before.kind]) != (wish.thing, SIZES[wish.kind]):
            return None
        is_shared = wish.kind in ("wide", "two_shot")
        if set(before.people) != set(wish.people) if is_shared else before.people != wish.people:
            return None
        shot = _held(before, trial.first, trial.end, self._blocking.pair)
        # Hands that only talk may stray out of a shot that is already running.
        needed = replace(wish, hands=self._activity.gestures(slice(trial.first, trial.end)))
        if not self._can_hold(shot) or not holds(self._blocking, needed, shot, self._aspect):
            return None
        staleness = 3.0 * (shot.held > STALE_S * self._move.fps)
        _, costs, lost = replace(trial, cuts=False).ranked(Setups.of(shot))
        return _Choice(shot, wish.cost + staleness + float(costs[0]), float(lost[0]))

    def _run_on(self, before: Shot, frames: int) -> Shot | None:
        """The last move's shot for so many frames more. It dollies aside if someone would walk into it."""
        shot = self._following(_held(before, 0, frames, self._blocking.pair))
        places, axes = shot.poses()
        eased = ease(np.arange(frames) / max(frames - 1, 1))[:, None]
        asides = (metres * axes[0] @ way for metres in DOLLIES_M for way in DOLLY_WAYS)
        dollied = (replace(shot, places=_points(places + eased * aside)) for aside in asides)
        return next(filter(self._can_hold, chain([shot], dollied)), None)

    def _following(self, shot: Shot) -> Shot:
        """A close shot that has to run on pans with someone who gets up or sets off."""
        if shot.kind in ("wide", "insert") or (figure := self._blocking.figures.get(shot.people[0])) is None:
            return shot
        places, targets = shot.track()
        moved = figure.head[: shot.end] - figure.head[0]
        if length(moved).max() < ROAMS * 2 * shot.lens * length(places[0] - targets[0]):
            return shot
        return replace(shot, targets=_points(targets + moved))

    def _can_hold(self, shot: Shot) -> bool:
        return self._blocking.is_clear(shot.track()[0], shot.first)

    def _backed_away(self, first: int, end: int, before: Shot | None) -> Shot:
        """From the audience, and as far back along that line as it takes to be clear of everything."""
        wish = Wish("wide", self._activity.everyone(first, end))
        setups = frame(self._blocking, wish, first, end, self._aspect)
        places, targets = (each[:, 0] for each in setups.at(np.array([0])))
        crosses = ~may_cut(self._blocking, first, before, places, targets)
        row = int((unit(places - targets)[:, 1] + 3 * crosses).argmin())
        setups = setups.only(np.array([row]))
        while not self._blocking.is_apart(setups.at(slice(None))[0][0], first):
            setups = replace(setups, places=setups.places + BACKING_M * unit(setups.places - setups.targets))
        return self._shot(wish, first, setups)

    def _shot(self, wish: Wish, first: int, setup: Setups) -> Shot:
        places, targets = (_points(each[0]) for each in setup.at(slice(None)))
        return Shot(
            wish.kind,
            first,
            first + len(setup.drift),
            wish.people,
            caption(self._blocking, wish, self._names, follows=len(targets) > 1),
            places,
            targets,
            round(2 * math.degrees(math.atan(setup.lenses[0])), 3),
            wish.thing,
            least_aspect=round(float(setup.aspects[0]), 3),
            set_name=self._move.start.set.name,
            axis=self._blocking.pair,
        )


def _points(track: Array) -> tuple[Point, ...]:
    track = track.round(4)
    return tuple((x, y, z) for x, y, z in (track if np.ptp(track, axis=0).any() else track[:1]).tolist())


def _held(shot: Shot, first: int, end: int, axis: tuple[str, ...]) -> Shot:
    """The same shot, from where its camera came to rest."""
    places, targets = shot.places[-1:], shot.targets[-1:]
    held = shot.held + shot.frames
    return replace(shot, first=first, end=end, places=places, targets=targets, held=held, axis=axis)


def _lengthened(shot: Shot, end: int) -> Shot:
    places, targets = (
        each + each[-1:] * (end - shot.end) * (len(each) > 1) for each in (shot.places, shot.targets)
    )
    return replace(shot, end=end, places=places, targets=targets)
