"""Finds the frame ranges of a clip that may satisfy one ask, and their errors of count, length and pace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.lab.judge.asks import Ask
from core.lab.judge.events import Event
from core.lab.judge.legs import Legs
from core.lab.judge.upper_body import sightings
from grammars.vocabulary import GESTURES, POSTURES

TRAVEL = ("walk", "run")
KEPT = ("arm", "touch", "head", "trunk", "shoulders", "hand", "crouch", "kneel", "sit", "lie")
"""These may go on while later things are done."""
KEPT_GESTURES = ("raise_hand", "tilt_head", "hand_on_heart", "hands_on_hips", "cover_ears", "cross_arms")
"""A pose can show these as well."""
APART_S = 0.25
"""Things that start closer than this start together."""
SHORTEST_IDLE_S = 0.7
SHORTER, LONGER, LEEWAY_S = 0.75, 1.25, 0.4
"""How roughly a number of seconds is meant."""
GESTURE_RETURN_FRAMES = 14
SLOW, FAST, FAST_ARMS = 1.0, 0.95, 1.45
"""Shares of the usual length. A hand has a top speed, so that an arm's gesture may not shorten at all."""
TURN_PACES = 1.2, 0.85


class Candidates:
    def __init__(self, legs: Legs, asks: Sequence[Ask]) -> None:
        self.legs, self.seen, self.asks = legs, legs.seen, asks
        gestures = [GESTURES[ask.way or ""] for ask in asks if ask.do == "gesture"]
        self._mixed_faces = any("face" in key for each in gestures for key in each["keys"])
        self._found: dict[int, list[Event]] = {}

    def after(self, chosen: Sequence[Event]) -> list[Event]:
        """For the ask that follows those which `chosen` answer."""
        index, ask = len(chosen), self.asks[len(chosen)]
        stepped = [each for each in chosen if {"legs", "heading"} & each.parts]
        before = max(reversed(stepped), key=lambda each: each.stop, default=None)
        if ask.do == "idle":
            return list(self._idle(ask, chosen))
        then = next((each for each in self.asks[index + 1 :] if each.do in (*TRAVEL, "turn", "jump")), None)
        if ask.do in (*TRAVEL, "turn"):
            find = self.legs.turn if ask.do == "turn" else self.legs.travel
            return [self._timed(ask, each) for each in find(ask, before, then)]
        if index not in self._found:
            self._found[index] = [self._timed(ask, each) for each in self._counted(ask, self._sightings(ask))]
        return self._found[index]

    def _sightings(self, ask: Ask) -> list[Event]:
        if ask.do == "jump":
            return list(self.legs.jump(ask))
        if ask.do in POSTURES:
            return list(self.legs.posture(ask.do))
        return sightings(self.seen, ask, self._mixed_faces)

    def _counted(self, ask: Ask, events: list[Event]) -> Iterator[Event]:
        """Repeats are beats of one event, or else events in a row."""
        repeats = ask.do == "gesture" and "repeat" in GESTURES[ask.way or ""]
        for index, first in enumerate(events):
            row = [first]
            for later in events[index + 1 :]:
                enough = sum(each.beats for each in row) >= (ask.times or 1)
                row += (
                    [later]
                    if not enough and later.start >= row[-1].stop and later.parts == first.parts
                    else []
                )
            count, last = sum(each.beats for each in row), row[-1]
            fault = next((each.fault for each in row if each.fault), "")
            if ask.times and count != ask.times:
                fault = f"does it {_times(count)}, not {_times(ask.times)}: {words(ask)}"
            yield replace(first, stop=last.stop, end=last.end, beats=count if repeats else 1, fault=fault)

    def _timed(self, ask: Ask, event: Event) -> Event:
        seen, fault = self.seen, ""
        kept = (ask.do in KEPT or ask.way in KEPT_GESTURES) and not (ask.times or 1) > 1
        shown, whole = (event.stop - event.start) / seen.fps, (event.end - event.begin) / seen.fps
        # Whoever points or reaches looks there too, so a look before that runs on into it.
        if kept or (ask.do == "look" and any(each.do in ("point", "reach") for each in self.asks)):
            event = replace(event, soonest=min(event.stop, event.start + seen.count(APART_S)))
        if ask.seconds:
            least, most = _roughly(ask.seconds)
            most += 1.2 * (ask.do in TRAVEL)  # Setting off and stopping
            if kept and shown > most:
                event = replace(event, latest=event.start + seen.count(most))
            elif whole < least or shown > most:
                fault = f"lasts {whole:.1f} s, not {ask.seconds:g}: {words(ask)}"
        elif ask.pace and (usual := self._usual_s(ask, event)):
            slow, fast = TURN_PACES if ask.do == "turn" else (SLOW, FAST)
            fast = FAST_ARMS if {"arm.L", "arm.R"} & event.parts else fast
            if whole < slow * usual if ask.pace == "slow" else whole > fast * usual:
                fault = f"is not {ask.pace}: {words(ask)}"
        return replace(event, fault=event.fault or fault)

    def _usual_s(self, ask: Ask, event: Event) -> float | None:
        if ask.do == "turn":
            return max(abs(self.legs.degrees(event.begin, event.end)) / 105, 0.85)
        if ask.do != "gesture" or ((ask.times or 1) > 1 and event.beats == 1):
            return None
        gesture = GESTURES[ask.way or ""]
        keys = [*gesture["keys"], *gesture.get("repeat", ()) * event.beats]
        rest = gesture.get("hold", 0) + gesture.get("back", GESTURE_RETURN_FRAMES)
        return float(sum(key["ticks"] for key in keys) + rest) / 24

    def _idle(self, ask: Ask, chosen: Sequence[Event]) -> Iterator[Event]:
        """From when the last thing is over, or is reached if it is kept, until the legs next move."""
        seen, legs = self.seen, self.legs
        starts = {max((each.end for each in chosen), default=0)} | {each.end for each in chosen[-1:]}
        starts |= {each.start if ask.together else each.soonest or each.end for each in chosen[-1:]}
        least, most = _roughly(ask.seconds) if ask.seconds else (SHORTEST_IDLE_S, None)
        moves = [*legs.travels, *legs.turns, *legs.jumps]
        for start in sorted(starts):
            stop = min((max(a, start) for a, b in moves if b > start), default=seen.frames)
            soonest = start + seen.count(least)
            latest = start + seen.count(most + 2 * LEEWAY_S) if most else None
            fault = "" if stop >= soonest else f"is still for only {(stop - start) / seen.fps:.1f} s"
            yield Event(start, start, stop, stop, fault=fault, soonest=soonest, latest=latest)


def _roughly(seconds: float) -> tuple[float, float]:
    return SHORTER * seconds - LEEWAY_S / 2, LONGER * seconds + LEEWAY_S


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def words(ask: Ask) -> str:
    """Such as "arm up (left)" or "wave"."""
    name = ask.way if ask.do == "gesture" else f"{ask.do} {'at the spot' if ask.at else ask.way or ''}"
    side = {"L": " (left)", "R": " (right)", "both": " (both)"}.get(ask.side or "", "")
    return f"{name}".strip().replace("_", " ") + side
