"""Takes what it can from words in which nobody acts: sounds, where things lie, and what a line asks for."""

import re

from core.program.english.sounds import sound_in
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.deeds import DOOR
from core.scene.breakdown.draft import Draft
from core.scene.breakdown.mentions import stripped, thing_called
from core.scene.breakdown.presence import Presence
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.referents import Referents
from core.scene.breakdown.sheet import HEARS, Deed

_DOOR = re.compile(
    r"\bdoor (?:\w+ly )?(?:(slams|bangs(?! open))|opens|closes|shuts|goes|\w+s (?:open|shut))\b"
)
_FALLS = re.compile(
    r"\b(?:fall|drop|flutter|clatter|slip|slide|crash|hit|land)s (?:to |onto |on )?the (?:floor|ground|rug)"
)
_SPOKEN_OF = re.compile(r"\b(?:the|your|my|that|this) (\w+)")
_ASKS = r"\b(?:give|hand|pass|show|put|take|open|shut|close|get|bring|drop|answer)(?: me| us| over| down)? "
_ASKED_FOR = re.compile(
    rf"(?:^|[.!?,] |{_ASKS})(?:the |your |my |that |this )?(\w+)(?=[.!?,]| (?:down|back|here|please|away))"
)
"""As in "Give me the phone" and "Keys, please"."""


class Scenery:
    def __init__(
        self, draft: Draft, company: Company, properties: Properties, referents: Referents, presence: Presence
    ) -> None:
        self._draft, self._company, self._properties = draft, company, properties
        self._referents, self._presence = referents, presence

    def line(self, words: str) -> None:
        self._properties.time_passes()
        for pattern in (_SPOKEN_OF, _ASKED_FOR):
            things = filter(None, map(thing_called, pattern.findall(words.lower())))
            if named := [each for each in things if each.role in ("held", "worn") or pattern is _ASKED_FOR]:
                self._referents.hears(named, is_pressing=pattern is _ASKED_FOR)

    def sound(self, text: str) -> bool:
        """Whether the sentence has one. A door that slams just after an exit is slammed by whoever left."""
        door, last = _DOOR.search(text.lower()), self._draft.last
        if door and door[1] and last and last.act == "exit" and not self._company.has_spoken:
            self._draft.add(Deed(last.who, "slam", self._referents.named(DOOR, None)))
        elif name := sound_in(text) or (door and ("slam" if door[1] else "door")):
            self._draft.add(Deed(None, words=f"{HEARS} the {name}"))
            if door or name in ("knock", "doorbell", "door"):
                self._referents.hears([DOOR])
                self._presence.door_is_heard(is_opened=bool(door))
        else:
            return False
        return True

    def description(self, clause: Clause, user: int | None) -> None:
        """ "Her phone lies face down beside it" says where a prop is, and an opening may name furniture."""
        said, properties = stripped((*clause.subject, *clause.words), has_verb=False), self._properties
        subjects = said.mentions if "#" in "".join(said.words[:2]) else ()
        subjects = tuple(self._referents.it(0)) if clause.words[:1] == ("it",) else subjects
        prop = next((each for each in subjects[:1] if each.role == "held"), None)
        furniture = [each for each in said.mentions if each.role in ("surface", "seat")]
        beside = properties.last() if {"beside", "next"} & {*said.words} else None
        name = properties.as_known(prop).name if prop else ""
        if (holder := properties.holder(name)) and _FALLS.search(" ".join(clause.words)):
            self._draft.add(properties.done(Deed(holder, "drop", name)))
        elif prop and (furniture or beside):
            under = self._referents.named(furniture[-1], user) if furniture else beside
            properties.lies(self._referents.named(prop, user), under)
        elif not self._presence.has_begun:
            # "Trucks pass on the highway" puts no truck in the room.
            for each in (each for each in furniture if each.kind != "counter" or each.name == each.kind):
                self._referents.named(each, user)
        for who in re.findall(r"@(\d+) \w+s\b", " ".join(clause.words))[:1]:
            self._draft.doubt(
                f"it may have {self._company.name(int(who))} do something, and is read as description"
            )
