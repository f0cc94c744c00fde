"""Matches a prompt's asks, in order, to the events detected in a clip, and lists what is wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from core.lab.judge.asks import Ask
from core.lab.judge.candidates import APART_S, Candidates, words
from core.lab.judge.events import Event
from core.lab.judge.legs import Legs
from core.lab.judge.tracks import Seen
from core.lab.judge.unasked import deeds, unasked
from core.world.clip import Clip

OVERLAP_S = 0.15
"""Things done together share at least this, and things done in turn share no more."""
STRAGGLING_S = 0.6
"""Of things done together, one may still be finishing for this long as the next starts."""
BACKGROUND = ("face", "look")
"""Nothing waits for these, when they go with something else."""
POSED = {"arm", "touch", "head", "trunk", "shoulders"}
MOST_READINGS = 2000

Reading = tuple[int, tuple[str, ...]]
"""How near a way to match the asks came, and what is wrong with it."""


def judge(clip: Clip, asks: Sequence[Ask]) -> tuple[str, ...]:
    """What is wrong with a clip, in short words; nothing, if it does what was asked and nothing else.

    The clip is of one person, who starts on their feet at the origin, facing −Y, and does not speak.
    """
    nearest: Reading = (-1, ())
    for reading in islice(_Search(clip, asks).readings([]), MOST_READINGS):
        if not reading[1]:
            return ()
        if (reading[0], -len(reading[1])) > (nearest[0], -len(nearest[1])):
            nearest = reading
    return nearest[1]


class _Search:
    def __init__(self, clip: Clip, asks: Sequence[Ask]) -> None:
        self.seen, self.asks = Seen(clip), asks
        legs = Legs(self.seen)
        self.candidates, self.deeds = Candidates(legs, asks), deeds(legs)

    def readings(self, chosen: list[Event]) -> Iterator[Reading]:
        """Every way to go on from the events chosen for the first asks."""
        index = len(chosen)
        if index == len(self.asks):
            extra = unasked(self.deeds, chosen, self.seen.frames)
            yield 3 * index, extra or self._overstays(chosen, self.seen.frames)
            return
        ask, fitting = self.asks[index], False
        events = self.candidates.after(chosen)
        for event in events:
            event = self._when_needed(event, chosen)
            if misplaced := self._misplaced(event, chosen):
                yield 3 * index + 1, (event.fault or misplaced,)
            elif not event.fault:
                fitting = True
                yield from self.readings([*chosen, event])
        if not fitting:
            faults = [each.fault for each in events if each.fault and not self._misplaced(each, chosen)]
            yield (3 * index + 2, (faults[0],)) if faults else (3 * index, (f"not seen: {words(ask)}",))

    def _group(self, count: int) -> range:
        """The last asks done together, among the first `count`."""
        return range(max((n for n in range(count) if not self.asks[n].together), default=0), count)

    def _free_at(self, chosen: Sequence[Event]) -> int:
        """The first frame on which the next thing may be shown."""
        group, count = self._group(len(chosen)), self.seen.count
        leads = [n for n in group if self.asks[n].do not in BACKGROUND] or group
        slack = count(STRAGGLING_S if len(group) > 1 else OVERLAP_S)
        ends = [
            chosen[n].stop - slack if chosen[n].soonest is None else chosen[n].soonest or 0 for n in leads
        ]
        starts = [min(chosen[n].start + count(APART_S), chosen[n].stop) for n in leads]
        return max([*ends, *starts], default=0)

    def _when_needed(self, event: Event, chosen: Sequence[Event]) -> Event:
        """What was so from the outset, such as a mood's smile, counts from whenever it is asked for."""
        ask = self.asks[len(chosen)]
        from_outset = event.begin <= 1 and (
            event.start == 0 or (ask.do == "face" and event.stop > self.seen.frames - self.seen.count(0.5))
        )
        if not from_outset or ask.do not in ("face", "look", "hand", "arm"):
            return event
        start = 0 if ask.together else min(self._free_at(chosen), event.stop - 1)
        return replace(event, start=start, soonest=start)

    def _misplaced(self, event: Event, chosen: Sequence[Event]) -> str:
        if not chosen:
            return ""
        ask, before = self.asks[len(chosen)], self.asks[len(chosen) - 1]
        if ask.together:
            group = [chosen[n] for n in self._group(len(chosen))]
            shared = max(min(each.end, event.end) - max(each.begin, event.begin) for each in group)
            return (
                "" if shared > self.seen.count(OVERLAP_S) else f"not together: {words(before)}, {words(ask)}"
            )
        # A trunk shows its pose sooner than an arm that set off with it.
        at_once = {ask.do, before.do} <= POSED and abs(event.begin - chosen[-1].begin) < self.seen.count(
            APART_S
        )
        if event.start < self._free_at(chosen) or (at_once and ask.do != before.do):
            return f"out of order: {words(before)}, then {words(ask)}"
        return "".join(self._overstays(chosen, event.begin))

    def _overstays(self, chosen: Sequence[Event], until: int) -> tuple[str, ...]:
        late = [n for n in self._group(len(chosen)) if until > (chosen[n].latest or until)]
        return tuple(f"lasts too long: {words(self.asks[n])}" for n in late[:1])
