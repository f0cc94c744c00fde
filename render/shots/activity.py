"""What there is to see in a move: who walks, rises, gestures, handles a thing or reacts, and when."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.world.curves import bridged_runs
from grammars.vocabulary import ARKIT_SHAPES, VERBS
from render.shots.blocking import Blocking
from render.shots.reactions import reaction
from render.shots.wish import Wish

ESTABLISH_S, REMIND_S = 1.8, 45.0
"""How long the opening wide shot lasts, and how often one comes back."""
NEW_PLACE_S = 2.6
"""How long it lasts after a cut, with any fade or dissolve."""
WALKING_MS, WALK_M, RISING_MS, RISE_M, KICK_M = 0.3, 0.7, 0.12, 0.2, 0.25
TURNING_PER_S = 0.4
"""Radians."""
GESTURE_M, BY_THE_FACE_M = 0.25, 0.33
STRONG, FIERCE = 0.5, 0.8
"""A line gets a close-up at the first, or at the second if that would lose the hands' talk."""
_FEELINGS = [
    index
    for index, name in enumerate(ARKIT_SHAPES)
    if name.startswith(("browDown", "browInnerUp", "mouthSmile", "mouthFrown", "eyeWide", "noseSneer"))
]
_PALMS = ("palm.L", "palm.R")
_WITH_THE_HANDS = {name for name, verb in VERBS.items() if {"arms", "trunk"} & set(verb.parts)}


class Activity:
    def __init__(self, blocking: Blocking, least: int, opens: bool) -> None:
        """`least` is the fewest frames in a shot. The arrays hold one value for each frame."""
        self._blocking, self._move, self._least = blocking, blocking.move, least
        self._who, self._partner = self._move.who, blocking.partner
        seen = [who for who in blocking.figures if who not in blocking.off_frame]
        self.walking = {who: self._walk(who) for who in seen}
        self.rising = {
            who: self._going(who, [0, 0, 1], RISING_MS, RISE_M) | self._kicking(who) for who in seen
        }
        self.active = np.any([*self.walking.values(), *self.rising.values()], axis=0)
        self.reactions = {
            who: reaction(figure, who in self._move.others) * ~(self.walking[who] | self.rising[who])
            for who, figure in blocking.figures.items()
            if who != self._who and who in seen
        }
        began = self._move.start.time_s - self._move.start.began_s
        reminds = (began + self._move.seconds) // REMIND_S > began // REMIND_S
        seconds = NEW_PLACE_S if self._move.transition else ESTABLISH_S * (opens or reminds)
        self.establishing = np.arange(self._move.frames) < seconds * self._move.fps

    def everyone(self, first: int, end: int) -> tuple[str, ...]:
        here = (who for who, is_in in self._blocking.is_in.items() if is_in[first:end].any())
        return tuple(dict.fromkeys((self._who, *here)))

    def handling(self) -> list[tuple[int, int, Wish]]:
        found = []
        for goal in self._move.goals:
            # An insert of a whole wardrobe would show less than the shot that it cuts into.
            is_prop = any(each.name == goal.thing for each in self._move.start.set.of("held"))
            if goal.kind == "grip" and goal.who in (None, self._who) and is_prop:
                start = goal.first - round(0.55 * self._least)
                wish = Wish("insert", (self._who,), thing=goal.thing, during=(start, start + self._least))
            elif goal.other and goal.other in self._blocking.figures and goal.other_spot in _PALMS:
                start = goal.first - round(0.25 * self._least)
                wish = Wish("insert", (self._who, goal.other), during=(goal.first, goal.last + 1))
            else:
                continue
            found.append((start, start + self._least, wish))
        return found

    def strength(self, now: slice) -> float:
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
        ) and self.hands_show(now)

    def hands_show(self, now: slice) -> bool:
        figure = self._blocking.figures[self._who]
        hands, scale = figure.hands - figure.place("root")[:, None], figure.clip.body.scale
        is_out = length(hands[now] - hands[0]) > GESTURE_M * scale
        is_away = length(figure.hands[now] - figure.head[now, None]) > BY_THE_FACE_M * scale
        return bool((is_out & is_away).sum() > 0.5 * is_out.sum())

    def turns_in_silence(self, now: slice) -> bool:
        headings = np.unwrap(self._move.clips[self._who].path[now, 2])
        return bool(np.ptp(headings) > 1 and not self._blocking.speaking[now].any())

    def reaches_up(self, now: slice) -> bool:
        figure = self._blocking.figures[self._who]
        return bool((figure.hands[now, :, 2] > figure.skull[now, :1, 2]).any())

    def apart(self, now: slice) -> float:
        figures = self._blocking.figures
        return float(
            length(figures[self._who].head[now] - figures[self._partner or self._who].head[now]).max()
        )

    def _walk(self, who: str) -> Array:
        """[F]: a walk, with the turns that lead into it and out of it, and any wait in the wings."""
        going = self._going(who, [1, 1, 0], WALKING_MS, WALK_M) | ~self._blocking.is_in[who]
        headings = np.unwrap(self._move.clips[who].path[:, 2])
        turning = np.abs(np.diff(headings, prepend=headings[0])) * self._move.fps > TURNING_PER_S
        for start, stop in bridged_runs(going | turning, bridge=self._least // 2 - 1):
            going[start:stop] = going[start:stop].any()
        return np.asarray(going)

    def _going(self, who: str, axes: list[int], least_ms: float, least_m: float) -> Array:
        """[F]: whether the hips are on their way somewhere along these axes."""
        figure = self._blocking.figures[who]
        track, scale = figure.place("root") * axes, figure.clip.body.scale
        speed = length(np.diff(track, axis=0, prepend=track[:1])) * self._move.fps
        going = np.zeros(len(track), dtype=bool)
        for start, stop in bridged_runs(speed > least_ms * scale, bridge=self._least // 3 - 1):
            going[start:stop] = length(np.ptp(track[start:stop], axis=0)) > least_m * scale
        return going

    def _kicking(self, who: str) -> Array:
        figure = self._blocking.figures[who]
        feet = np.stack([figure.place(f"foot.{side}")[:, 2] for side in "LR"])
        return np.asarray((feet - feet[:, :1] > KICK_M * figure.clip.body.scale).any(axis=0))
