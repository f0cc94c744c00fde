"""Chooses where to cut within a move, and the kind of shot (a `Wish`) wanted between each pair of cuts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from grammars.vocabulary import ARKIT_SHAPES, VERBS
from render.shots.blocking import Blocking
from render.shots.reactions import reaction

ESTABLISH_S, REMIND_S = 1.8, 45.0
"""How long the opening wide shot lasts, and how often one comes back."""
ESTABLISHING_FACE = 0.2
"""It is there to show where everyone is, even if that costs the first words their face."""
MANNER_S = 13.0
"""Talk is covered in one manner for this long, so that a shot and its reverse match."""
MANNERS = ("over_shoulder", "medium", "over_shoulder", "two_shot")
LONG_S, BUILDING_S = 7.0, 4.2
"""A passage that is cut in two, and one that is if its line is strong."""
SEEN_S, SPARED, STEP_FRAMES = 0.7, 0.3, 3
"""A reaction is shown for at least the first, and may take at most this share of a line."""
BYSTANDER = 0.5
"""How much the reaction of someone who is not spoken to counts."""
UNSEEN = 4.0
"""What it costs to miss a walk that matters."""
WALKING_MS, WALK_M, RISING_MS, RISE_M, KICK_M = 0.3, 0.7, 0.12, 0.2, 0.25
TURNING_PER_S = 0.4
"""Radians."""
GESTURE_M, BY_THE_FACE_M, NEAR_M, SHOULDER_M = 0.25, 0.33, 2.6, 2.1
LEAD_S, OVERLAP_S = 0.3, 0.25
"""A cut comes this long before an action. One away from the speaker may take this much of the line."""
STRONG, FIERCE = 0.5, 0.8
"""A line gets a close-up at the first, or at the second if that would lose the hands' talk."""
_FEELINGS = [
    index
    for index, name in enumerate(ARKIT_SHAPES)
    if name.startswith(("browDown", "browInnerUp", "mouthSmile", "mouthFrown", "eyeWide", "noseSneer"))
]
_PALMS = ("palm.L", "palm.R")
_UNSEEN_VERBS = ("say", "pause", "idle")
_WITH_THE_HANDS = {name for name, verb in VERBS.items() if {"arms", "trunk"} & set(verb.parts)}


@dataclass(frozen=True)
class Wish:
    kind: str
    people: tuple[str, ...]
    cost: float = 0.0
    """What it counts against it that it is not the first choice."""
    thing: str | None = None
    during: tuple[int, int] | None = None
    """The frames that it is framed for, if not all of its own."""
    face: float = 1.0
    """How much it needs the speaker's face."""
    hands: bool = True
    """Whether the mover's raised hands must be in the picture."""

    def within(self, first: int, end: int) -> tuple[int, int]:
        start, stop = self.during or (first, end)
        return (max(start, first), min(stop, end)) if start < end and stop > first else (first, end)


Stretch = tuple[int, int]


class Story:
    def __init__(self, blocking: Blocking, least: int, opens: bool, closes: bool) -> None:
        """`least` is the fewest frames in a shot. One may run on into the next move, unless this `closes`."""
        self._closes = closes
        self._blocking, self._move, self._least = blocking, blocking.move, least
        self._who, self._partner = self._move.who, blocking.partner
        self._walking = {who: self._walk(who) for who in blocking.figures}
        self._rising = {
            who: self._going(who, [0, 0, 1], RISING_MS, RISE_M) | self._kicking(who)
            for who in blocking.figures
        }
        self._bodily = self._rising[self._who]
        self._active = np.any([*self._walking.values(), *self._rising.values()], axis=0)
        self._reactions = {
            who: reaction(figure, who in self._move.others) * ~(self._walking[who] | self._rising[who])
            for who, figure in blocking.figures.items()
            if who != self._who
        }
        began = self._move.start.time_s
        reminds = (began + self._move.seconds) // REMIND_S > began // REMIND_S
        self._establishing = np.arange(self._move.frames) < ESTABLISH_S * self._move.fps * (opens or reminds)
        self._asides: dict[Stretch, Wish] = {}

    def passages(self, first: int, after_reaction: bool) -> list[Stretch]:
        """From this frame to the move's end. A move that follows a reaction stays with its speaker."""
        end, cuts = self._move.frames, []
        active = self._active | self._establishing
        for start, stop in _runs(active[first:], bridging=2 * self._least):
            start = max(first + start - round(LEAD_S * self._move.fps), first)
            cuts += [start, max(first + stop, start + self._least)]
        edges = [first]
        for cut in cuts:
            if edges[-1] + self._least <= cut <= end - self._least:
                edges.append(cut)
        edges.append(end)
        for start, stop, wish in self._handling():
            edges = self._cut_away(edges, start, stop, wish)
        if not self._asides and not after_reaction:
            edges = self._cut_to_reaction(edges)
        return [part for each in pairwise(edges) for part in self._divided(*each)]

    def wishes(self, first: int, end: int) -> list[Wish]:
        """The best first."""
        who, now, aside = self._who, slice(first, end), self._asides.get((first, end))
        everyone, pair = self.everyone(first, end), (who, self._partner or who)
        together = self._partner is not None and self._apart(now) < NEAR_M
        walkers = tuple(each for each in everyone if self._walking[each][now].any())
        busy = tuple(each for each in everyone if each in walkers or self._rising[each][now].any())
        if self._partner and not self._blocking.is_in[who].any():
            # A voice from outside is played on the face of whoever hears it.
            wishes = [Wish("reaction", (self._partner,)), Wish("wide", everyone[1:], 1.0)]
        elif busy and who not in busy and not self._establishing[now].any():
            # Whoever is spoken to, or comes or goes, must be seen. Anyone else is, unless that costs much.
            matters = any(each == self._partner or not self._blocking.is_in[each][now].all() for each in busy)
            wishes = [
                Wish("wide", everyone, 0.3 * (len(everyone) > len(busy) + 1)),
                Wish("wide", (who, *busy)),
            ]
            talk = (each for each in self._talk(first, end, together) if each.kind != "wide")
            wishes += [replace(each, cost=each.cost + (UNSEEN if matters else 1.0)) for each in talk]
            wishes = list(dict.fromkeys(wishes))
        elif walkers:
            wishes = [Wish("wide", everyone), Wish("wide", walkers, 0.7), Wish("medium", (who,), 2.5)]
            wishes += [Wish("wide", pair, 0.3)] * (self._partner is not None and len(everyone) > 2)
        elif self._establishing[now].any():
            is_brief = self._blocking.speaking[now].sum() <= 1.5 * self._least
            wishes = [Wish("wide", everyone, face=ESTABLISHING_FACE if is_brief else 1.0)]
        elif self._bodily[now].any() or self._turns_in_silence(now):
            wishes = [Wish("wide", pair if together else (who,)), Wish("wide", (who,), 0.5)]
            wishes += [Wish("medium", (who,), 2.0)]
        else:
            wishes = self._talk(first, end, together)
        if aside:
            wishes = [aside, *(Wish(each.kind, each.people, each.cost + 2.5) for each in wishes)]
        return sorted(wishes, key=lambda wish: wish.cost)

    def chosen(self, kind: str, first: int, end: int) -> Wish:
        """The director's own choice, or the nearest that there are people for."""
        who, partner = self._who, self._partner
        if kind == "wide":
            return Wish(kind, self.everyone(first, end))
        if kind == "reaction":
            return Wish(kind, (partner or who,))
        if kind == "insert":
            held = self._move.end.people[who].holding.values() if who in self._move.end.people else ()
            handled = (wish for _, _, wish in self._handling())
            return replace(next(handled, Wish(kind, (who,), thing=next(iter(held), None))), during=None)
        if kind in ("two_shot", "over_shoulder"):
            return Wish(kind, (who, partner)) if partner else Wish("medium", (who,))
        return Wish(kind, (who,))

    def everyone(self, first: int, end: int) -> tuple[str, ...]:
        here = (who for who, is_in in self._blocking.is_in.items() if is_in[first:end].any())
        return tuple(dict.fromkeys((self._who, *here)))

    def _talk(self, first: int, end: int, together: bool) -> list[Wish]:
        who, partner, now = self._who, self._partner, slice(first, end)
        manner = MANNERS[int(self._move.start.time_s // MANNER_S) % len(MANNERS)]
        costs = {"over_shoulder": 0.7, "medium": 1.0, "two_shot": 1.1, "close_up": 2.2} | {manner: 0.0}
        is_later = first > 0 and self._blocking.speaking[first - 1] and not self._establishing[first - 1]
        is_building = self._blocking.speaking[end:].sum() >= self._least / 2
        if self.gestures(now):
            costs |= {"close_up": 5.0, "medium": min(costs["medium"], 0.0 if self._reaches_up(now) else 0.7)}
        elif (self._strength(now) >= (FIERCE if self._hands_show(now) else STRONG) and not is_building) or (
            is_later and end - first < 3 * self._least
        ):
            costs = {kind: cost + 1.4 for kind, cost in costs.items()} | {"close_up": 0.0}
        if partner and self._is_shared(first, end):
            costs = {kind: cost + 1.5 for kind, cost in costs.items()} | {"two_shot": 0.0}
        wishes = [Wish("wide", self.everyone(first, end), 3.0)]
        for kind, cost in costs.items():
            if kind in ("medium", "close_up"):
                is_mute = kind == "close_up" and not self._blocking.speaking.any()
                wishes.append(Wish("reaction" if is_mute else kind, (who,), cost))
            elif partner and together and (kind == "two_shot" or self._apart(now) < SHOULDER_M):
                wishes.append(Wish(kind, (who, partner), cost))
        return wishes

    def _is_shared(self, first: int, end: int) -> bool:
        """Whether both have to be seen: they touch, the line is too brief for a shot, or they react."""
        touches = any(
            (goal.kind == "meet" or (goal.who and goal.kind != "gaze")) and first <= goal.first < end
            for goal in self._move.goals
        )
        is_brief = self._move.frames < self._least and self._blocking.speaking.any()
        reacts = self._reactions[self._partner or self._who][first:end] >= 1
        is_missed = not self._asides and reacts.sum() >= SEEN_S * self._move.fps
        return bool(touches or is_brief or (is_missed and self._strength(slice(first, end)) < STRONG))

    def _cut_to_reaction(self, edges: list[int]) -> list[int]:
        """The edges with a shot of the listener who reacts the most, as soon as the speaker can be spared."""
        shown = []
        for who in self._reactions:
            strength: Array = self._reactions[who] * (1 if who == self._partner else BYSTANDER)
            for start, stop in self._spared(edges, runs_on=who == self._partner and not self._closes):
                shot = strength[start:stop][: self._least]
                if (seen := float(shot.mean())) >= 1 and shot[: round(LEAD_S * self._move.fps)].max() >= 1:
                    shown.append((seen, start, stop, who))
                    break
        if not shown:
            return edges
        _, start, stop, who = max(shown)
        self._asides[start, stop] = Wish("reaction", (who,))
        return sorted({*edges, start, stop})

    def _spared(self, edges: list[int], runs_on: bool) -> Iterator[Stretch]:
        """The stretches that could be spent off the speaker, in order.

        One lies within a long line. Or it takes the last words, and `runs_on` into the next move, where the
        listener is likely to answer: then it costs no further cut.
        """
        speaking, fps, least, end = self._blocking.speaking, self._move.fps, self._least, self._move.frames
        # What the speaker begins late in the move is the point of it.
        begun = max((each.start for each in self._move.spans if each.verb not in _UNSEEN_VERBS), default=0)
        shortest = round(SEEN_S * fps) if runs_on else least
        for first, last in pairwise(edges):
            for start in range(first + least, last - shortest + 1, STEP_FRAMES):
                stop = start + least if start + 2 * least <= last else last
                if stop - start < least and stop < end:
                    continue
                now, lost = slice(start, stop), speaking[start:stop].sum()
                is_wanted = (self._active | self._establishing)[now].any() or start < begun + least / 2
                if not is_wanted and lost <= SPARED * speaking.sum() and not self.gestures(now):
                    yield start, stop

    def _handling(self) -> list[tuple[int, int, Wish]]:
        found = []
        for goal in self._move.goals:
            if goal.kind == "grip" and goal.who in (None, self._who):
                start = goal.first - round(0.55 * self._least)
                wish = Wish("insert", (self._who,), thing=goal.thing, during=(start, start + self._least))
            elif goal.other and goal.other in self._blocking.figures and goal.other_spot in _PALMS:
                start = goal.first - round(0.25 * self._least)
                wish = Wish("insert", (self._who, goal.other), during=(goal.first, goal.last + 1))
            else:
                continue
            found.append((start, start + self._least, wish))
        return found

    def _cut_away(self, edges: list[int], start: int, stop: int, wish: Wish) -> list[int]:
        """The edges with this stretch among them, unless it leaves a scrap or takes too much of the line."""
        first, end, fps, speaking = edges[0], edges[-1], self._move.fps, self._blocking.speaking
        if (over := stop - (end - self._least)) > 0:
            # A little early, to leave room for a shot after it; or else it runs on to the end.
            stop = stop - over if over <= self._least // 4 else end
        start, spared = min(start, stop - self._least), OVERLAP_S * fps
        is_taken = any(start - self._least < later and earlier < stop for earlier, later in self._asides)
        walks_on = self._walking[self._who][start + self._least : stop].any()
        if start < first + self._least or speaking[start:stop].sum() > spared or is_taken or walks_on:
            return edges
        self._asides[start, stop] = wish
        # A silent moment between a walk and what it leads to is not worth a shot of its own.
        last = max(each for each in edges if each <= start)
        lead = self._least * (1 if speaking[last:start].any() or last <= start - 2 * self._least else 2)
        lead = max(min(lead, start - last + 1), self._least)
        kept = (each for each in edges if each == first or not start - lead < each < stop + self._least)
        return sorted({*kept, start, stop})

    def _divided(self, first: int, end: int) -> list[Stretch]:
        """Talk is cut where the face takes over from the hands, or if long, in a pause near its middle."""
        now, speech = slice(first, end), self._move.speech
        limit_s = BUILDING_S if self._strength(now) >= STRONG else LONG_S
        is_active = self._active[now].any() or (first, end) in self._asides
        for cut in (each.start for each in self._move.spans if each.verb == "express" and not is_active):
            fits = first + self._least <= cut <= end - self._least
            if fits and self.gestures(slice(first, cut)) and not self.gestures(slice(cut, end)):
                return [(first, cut), (cut, end)]
        if not speech or is_active or end - first < limit_s * self._move.fps:
            return [(first, end)]
        pauses = [
            (cut, later.start_s - word.end_s)
            for word, later in pairwise(speech.words)
            if first + self._least <= (cut := int(later.start_s * self._move.fps) - 2) <= end - self._least
        ]
        if not pauses:
            return [(first, end)]
        cut, _ = min(pauses, key=lambda each: abs(each[0] - (first + end) / 2) / self._move.fps - 6 * each[1])
        return [(first, cut), *self._divided(cut, end)]

    def _strength(self, now: slice) -> float:
        """From the feeling in the mover's face, and from how the line ends."""
        face = self._move.clips[self._who].face[now, _FEELINGS].max(axis=1)
        line = self._move.speech.line.rstrip("\"'”’ ") if self._move.speech else ""
        return 0.7 * float(np.quantile(face, 0.6)) + 0.3 * ("!" in line or line.endswith(("…", "...", "—")))

    def gestures(self, now: slice) -> bool:
        """Whether a beat has the hands do something that a close-up would miss."""
        frames = range(self._move.frames)[now]
        spans = (each for each in self._move.spans if each.verb in _WITH_THE_HANDS)
        return any(
            each.start < frames.stop and each.end > frames.start for each in spans
        ) and self._hands_show(now)

    def _hands_show(self, now: slice) -> bool:
        figure = self._blocking.figures[self._who]
        hands, scale = figure.hands - figure.place("root")[:, None], figure.clip.body.scale
        is_out = length(hands[now] - hands[0]) > GESTURE_M * scale
        is_away = length(figure.hands[now] - figure.head[now, None]) > BY_THE_FACE_M * scale
        return bool((is_out & is_away).sum() > 0.5 * is_out.sum())

    def _turns_in_silence(self, now: slice) -> bool:
        headings = np.unwrap(self._move.clips[self._who].path[now, 2])
        return bool(np.ptp(headings) > 1 and not self._blocking.speaking[now].any())

    def _reaches_up(self, now: slice) -> bool:
        figure = self._blocking.figures[self._who]
        return bool((figure.hands[now, :, 2] > figure.skull[now, :1, 2]).any())

    def _apart(self, now: slice) -> float:
        figures = self._blocking.figures
        return float(
            length(figures[self._who].head[now] - figures[self._partner or self._who].head[now]).max()
        )

    def _walk(self, who: str) -> Array:
        """[F]: a walk, with the turns that lead into it and out of it, and any wait in the wings."""
        going = self._going(who, [1, 1, 0], WALKING_MS, WALK_M) | ~self._blocking.is_in[who]
        headings = np.unwrap(self._move.clips[who].path[:, 2])
        turning = np.abs(np.diff(headings, prepend=headings[0])) * self._move.fps > TURNING_PER_S
        for start, stop in _runs(going | turning, bridging=self._least // 2):
            going[start:stop] = going[start:stop].any()
        return np.asarray(going)

    def _going(self, who: str, axes: list[int], least_ms: float, least_m: float) -> Array:
        """[F]: whether the hips are on their way somewhere along these axes."""
        figure = self._blocking.figures[who]
        track, scale = figure.place("root") * axes, figure.clip.body.scale
        speed = length(np.diff(track, axis=0, prepend=track[:1])) * self._move.fps
        going = np.zeros(len(track), dtype=bool)
        for start, stop in _runs(speed > least_ms * scale, bridging=self._least // 3):
            going[start:stop] = length(np.ptp(track[start:stop], axis=0)) > least_m * scale
        return going

    def _kicking(self, who: str) -> Array:
        figure = self._blocking.figures[who]
        feet = np.stack([figure.place(f"foot.{side}")[:, 2] for side in "LR"])
        return np.asarray((feet - feet[:, :1] > KICK_M * figure.clip.body.scale).any(axis=0))


def _runs(flags: Array, bridging: int) -> list[Stretch]:
    """The stretches that are true, joined across gaps of fewer than `bridging`."""
    at = np.flatnonzero(flags)
    parts = np.split(at, np.flatnonzero(np.diff(at) > bridging) + 1) if len(at) else []
    return [(int(each[0]), int(each[-1]) + 1) for each in parts]
