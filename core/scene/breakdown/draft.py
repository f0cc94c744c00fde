"""The reading of one direction, while it is being made."""

from dataclasses import replace

from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.sheet import Deed, Reading
from core.scene.script.lines import ScriptLine
from core.scene.staging.stage import JUST_INSIDE

_LOOKS = ("look_at", "look_toward", "turn_to", "turn_toward")


class Draft:
    def __init__(self) -> None:
        self.reading = Reading(0, 0, "")
        self.last: Deed | None = None
        """The last deed that someone was seen to do, in this direction or an earlier one."""
        self.line: ScriptLine | None = None
        """The last one spoken."""

    def add(self, deed: Deed) -> None:
        deeds = list(self.reading.deeds)
        if deeds and (last := deeds[-1]).who == deed.who and last.act:
            if last.act == "pull_chair" and deed.act.startswith("sit"):
                deeds[-1], deed = replace(last, role="implied"), replace(deed, act="sit_on", thing=last.thing)
            elif (last.act, deed.act, deed.role) == ("enter", "stop", "implied"):
                deeds[-1] = replace(last, manner=JUST_INSIDE)
            elif _leads_to(last, deed):
                deeds[-1] = replace(last, role="implied")
            elif replace(last, meanwhile=deed.meanwhile) == deed:
                deed = replace(deed, role="implied")
        self.reading = replace(self.reading, deeds=(*deeds, deed))
        self.last = deed if deed.who and deed.role != "held" else self.last

    def has_left(self, who: str | None) -> bool:
        """Whether the direction so far ends in their exit."""
        return [(each.who, each.act) for each in self.reading.deeds[-1:]] == [(who, "exit")]

    def add_before_last(self, deed: Deed) -> None:
        *earlier, last = self.reading.deeds
        self.reading = replace(self.reading, deeds=(*earlier, deed, last))

    def doubt(self, why: str) -> None:
        self.reading = replace(self.reading, doubts=(*self.reading.doubts, why))

    def cannot(self, words: str, why: str) -> None:
        self.reading = replace(self.reading, undone=(*self.reading.undone, f"“{words}”: {why}"))


def _leads_to(deed: Deed, following: Deed) -> bool:
    """ "Crosses the room and takes the cup" is one walk, and "reaches over and takes it" one reach."""
    if not (following.act and (following.thing or following.other)):
        return False
    if deed.act == "go_over":
        return not ACTS[following.act].needs("who")
    return deed.act in ("cross", "reach_to") or (
        deed.act in ("look_away", "turn_round") and following.act in _LOOKS
    )
