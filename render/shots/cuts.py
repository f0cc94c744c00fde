"""Chooses where to cut within a move."""

from collections.abc import Iterator
from itertools import pairwise

from core.body.skeleton import Array
from core.world.curves import bridged_runs
from render.shots.activity import STRONG, Activity
from render.shots.blocking import Blocking
from render.shots.wish import Wish

LONG_S, BUILDING_S = 7.0, 4.2
"""A passage that is cut in two, and one that is if its line is strong."""
SEEN_S, SPARED, STEP_FRAMES = 0.7, 0.3, 3
"""A reaction is shown for at least the first, and may take at most this share of a line."""
BYSTANDER = 0.5
"""How much the reaction of someone who is not spoken to counts."""
LEAD_S, OVERLAP_S = 0.3, 0.25
"""A cut comes this long before an action. One away from the speaker may take this much of the line."""
_UNSEEN_VERBS = ("say", "pause", "sound", "idle")

Stretch = tuple[int, int]


class Cuts:
    def __init__(self, blocking: Blocking, activity: Activity, least: int, closes: bool) -> None:
        """`least` is the fewest frames in a shot. One may run on into the next move, unless this `closes`."""
        self._blocking, self._activity, self._least, self._closes = blocking, activity, least, closes
        self._move, self._who, self._partner = blocking.move, blocking.move.who, blocking.partner
        self.asides: dict[Stretch, Wish] = {}
        """The passages that are spent away from the speaker, on a reaction or an insert."""

    def passages(self, first: int, after_reaction: bool) -> list[Stretch]:
        """From this frame to the move's end. A move that follows a reaction stays with its speaker."""
        end, cuts = self._move.frames, []
        if self._move.alongside:
            return [(first, end)]
        active = self._activity.active | self._activity.establishing
        for start, stop in bridged_runs(active[first:], bridge=2 * self._least - 1):
            start = max(first + start - round(LEAD_S * self._move.fps), first)
            cuts += [start, max(first + stop, start + self._least)]
        edges = [first]
        for cut in cuts:
            if edges[-1] + self._least <= cut <= end - self._least:
                edges.append(cut)
        edges.append(end)
        for start, stop, wish in self._activity.handling():
            edges = self._cut_away(edges, start, stop, wish)
        if not self.asides and not after_reaction:
            edges = self._cut_to_reaction(edges)
        return [part for each in pairwise(edges) for part in self._divided(*each)]

    def _cut_to_reaction(self, edges: list[int]) -> list[int]:
        """The edges with a shot of the listener who reacts the most, as soon as the speaker can be spared."""
        shown = []
        for who in self._activity.reactions:
            strength: Array = self._activity.reactions[who] * (1 if who == self._partner else BYSTANDER)
            for start, stop in self._spared(edges, runs_on=who == self._partner and not self._closes):
                shot = strength[start:stop][: self._least]
                if (seen := float(shot.mean())) >= 1 and shot[: round(LEAD_S * self._move.fps)].max() >= 1:
                    shown.append((seen, start, stop, who))
                    break
        if not shown:
            return edges
        _, start, stop, who = max(shown)
        self.asides[start, stop] = Wish("reaction", (who,))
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
                is_wanted = (self._activity.active | self._activity.establishing)[
                    now
                ].any() or start < begun + least / 2
                if not is_wanted and lost <= SPARED * speaking.sum() and not self._activity.gestures(now):
                    yield start, stop

    def _cut_away(self, edges: list[int], start: int, stop: int, wish: Wish) -> list[int]:
        """The edges with this stretch among them, unless it leaves a scrap or takes too much of the line."""
        first, end, fps, speaking = edges[0], edges[-1], self._move.fps, self._blocking.speaking
        if (over := stop - (end - self._least)) > 0:
            # A little early, to leave room for a shot after it; or else it runs on to the end.
            stop = stop - over if over <= self._least // 4 else end
        start, spared = min(start, stop - self._least), OVERLAP_S * fps
        is_taken = any(start - self._least < later and earlier < stop for earlier, later in self.asides)
        walks_on = self._activity.walking[self._who][start + self._least : stop].any()
        if start < first + self._least or speaking[start:stop].sum() > spared or is_taken or walks_on:
            return edges
        self.asides[start, stop] = wish
        # A silent moment between a walk and what it leads to is not worth a shot of its own.
        last = max(each for each in edges if each <= start)
        lead = self._least * (1 if speaking[last:start].any() or last <= start - 2 * self._least else 2)
        lead = max(min(lead, start - last + 1), self._least)
        kept = (each for each in edges if each == first or not start - lead < each < stop + self._least)
        return sorted({*kept, start, stop})

    def _divided(self, first: int, end: int) -> list[Stretch]:
        """Talk is cut where the face takes over from the hands, or if long, in a pause near its middle."""
        now, speech = slice(first, end), self._move.speech
        limit_s = BUILDING_S if self._activity.strength(now) >= STRONG else LONG_S
        is_active = self._activity.active[now].any() or (first, end) in self.asides
        for cut in (each.start for each in self._move.spans if each.verb == "express" and not is_active):
            fits = first + self._least <= cut <= end - self._least
            if (
                fits
                and self._activity.gestures(slice(first, cut))
                and not self._activity.gestures(slice(cut, end))
            ):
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
