"""Turns a scene's lines and readings into moves, in the order in which they are written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.sheet import HEARS, Deed, Passage, Reading, SceneSheet, Speech
from core.scene.record.node import Scripted
from core.scene.script.lines import ScriptLine
from core.scene.staging.line_order import is_ongoing
from core.world.hatches import DOORS, DRAWERS
from core.world.move import AFTER_THE_LINE
from core.world.speech import ends_in_a_dash

MOST_WITH_A_LINE, MOST_IN_A_MOVE = 2, 4
"""Actions. More of them get a move of their own, and so a shot."""
_START_SHUT = ("door", "window", "book", *DOORS, *DRAWERS)


def moves_of(sheet: SceneSheet, ids: Mapping[str, str], called: Mapping[str, str]) -> list[Scripted]:
    """`ids` are by name, and `called` has the set's own names for things. Empty if nobody does anything."""
    moves = _Moves(sheet, ids, called)
    for item in sheet.items:
        if isinstance(item, Passage):
            moves.passage(item)
        elif isinstance(item, Speech):
            moves.speech(item)
    return moves.finished()


class _Moves:
    def __init__(self, sheet: SceneSheet, ids: Mapping[str, str], called: Mapping[str, str]) -> None:
        self._sheet, self._ids, self._called = sheet, ids, called
        self._rows: list[Scripted] = []
        self._told: list[str] = []
        """Paragraphs that no move has taken yet."""
        self._waits: list[str] = []
        """Likewise pauses and sounds, which are nobody's."""
        self._held: dict[str, list[str]] = {}
        self._delivery: str | None = None
        self._outside = set(sheet.outside)
        self._open = set[str | None]()
        """What the script has opened."""
        self._passing: str | None = None
        """Who has just come in, and still has the door open."""
        self._is_shared = False
        """Whether others act in the last move, from its start."""

    def passage(self, passage: Passage) -> None:
        self._told.append(passage.text)
        for reading in passage.readings:
            self._delivery = reading.delivery or self._delivery
            is_meanwhile = bool(re.match("meanwhile", reading.text, re.I))
            self._deeds(reading.deeds, is_meanwhile and bool(self._rows) and bool(self._rows[-1].line))

    def speech(self, speech: Speech) -> None:
        """It is cut in two where someone else acts in the middle of it."""
        line, asides = speech.line, list(zip(speech.line.asides, speech.readings, strict=True))
        count = len(line.line.split())

        def theirs(reading: Reading) -> list[Deed]:
            return [each for each in reading.deeds if each.who not in (None, line.who) and not each.meanwhile]

        def place(at: int) -> int:
            return count if at == AFTER_THE_LINE else at

        cuts = sorted({0, count, *(place(at) for (at, _), reading in asides if theirs(reading))})
        for first, end in list(pairwise(cuts)) or [(0, 0)]:
            own = [
                each
                for each in asides
                if first <= place(each[0][0]) < end or place(each[0][0]) == end == count
            ]
            for (at, _), reading in own:
                self._deeds(theirs(reading) if place(at) == first else ())
            self._line(
                _part_of(line, first, end),
                [((at - first if at > 0 else at, text), reading) for (at, text), reading in own],
            )
            for (at, _), reading in own:
                self._deeds(theirs(reading) if place(at) == count > first else ())

    def finished(self) -> list[Scripted]:
        present = [each for each in self._sheet.cast if each not in self._sheet.outside]
        if not self._rows and present:
            self._waits = self._waits or ["a long pause"]
            self._begin(Scripted(self._ids[present[0]], ""), present[0])
        if self._rows:
            self._extend(self._waits)
        speakers = [each.who for each in self._rows]
        return [
            replace(row, next=following if following != row.who else None, asides=row.asides or ())
            for row, following in zip(self._rows, [*speakers[1:], None], strict=False)
        ]

    def _deeds(self, deeds: Sequence[Deed], with_the_line: bool = False) -> None:
        acted = [each for each in deeds if each.role in ("acted", "held")]
        for deed, following in zip(acted, [*acted[1:], None], strict=False):
            words, last = deed.english(self._called), self._rows[-1] if self._rows else None
            words = self._opened_first(deed) + words
            if deed.who is None:
                self._waits.append(words)
            elif deed.role == "held":
                self._held.setdefault(deed.who, []).append(words)
            elif (
                last
                and last.who != self._ids[deed.who]
                and (with_the_line or (deed.meanwhile and deed is not acted[0]))
            ):
                self._extend([f"{deed.who} {words}"], at=None)
                self._is_shared = True
            elif last and (with_the_line or (deed.meanwhile and deed is not acted[0] and last.actions)):
                if with_the_line:
                    self._extend([words], at=None)
                else:
                    self._rows[-1] = replace(
                        last, actions=(*last.actions[:-1], f"{last.actions[-1]} and meanwhile {words}")
                    )
            else:
                leads = (
                    following is not None and following.meanwhile and following.who not in (None, deed.who)
                )
                self._act(deed, words, leads)
            if deed.act in ("exit", "exit_with"):
                self._outside |= {*filter(None, (deed.who, deed.other))}
            elif deed.act == "enter":
                self._outside -= {deed.who}

    def _opened_first(self, deed: Deed) -> str:
        """Doors swing shut by themselves, and the rest start shut, so what is to be shut is opened."""
        if deed.role == "held" or not deed.who:
            return ""
        is_passing = deed.who in (self._passing, *self._outside)
        self._passing = deed.who if deed.act == "enter" and deed.who in self._outside else None
        if not any(each.name == deed.thing and each.kind in _START_SHUT for each in self._sheet.props):
            return ""
        was_open, act = deed.thing in self._open, deed.act.removesuffix("_door")
        if act in ("open", "close", "slam"):
            (self._open.add if act == "open" else self._open.discard)(deed.thing)
        is_shut = act == "close" and not (was_open or is_passing)
        return f"{replace(deed, act='open').english(self._called)}, then " * is_shut

    def _act(self, deed: Deed, words: str, leads_others: bool) -> None:
        assert deed.who
        if deed.act == "enter" and self._waits[-1:] == [f"{HEARS} the door"]:
            self._waits.pop()
        last, who = self._rows[-1] if self._rows else None, self._ids[deed.who]
        if last and last.who == who and not (leads_others or self._is_shared or last.unseen or last.dual):
            later = sum(at == AFTER_THE_LINE for at in last.places) if last.line else len(last.actions)
            is_one_with_it = deed.act in ("slam", "close") and deed.who in self._outside
            if later < (MOST_WITH_A_LINE if last.line else MOST_IN_A_MOVE) or is_one_with_it:
                self._extend([*self._waits, words])
                self._waits = []
                return
        self._begin(
            Scripted(who, "", self._ids.get(deed.other or ""), actions=(words,), places=(0,)), deed.who
        )

    def _line(self, line: ScriptLine, asides: Sequence[tuple[tuple[int, str], Reading]]) -> None:
        who, last = self._ids[line.who], self._rows[-1] if self._rows else None
        placed: list[tuple[str, int | None]] = [(each, None) for each in self._held.get(line.who, ())]
        # Whoever interrupts does not first wait for their own parenthetical.
        cuts_in = last is not None and last.who != who and ends_in_a_dash(last.line)
        for (at, _), reading in asides:
            for deed in (each for each in reading.deeds if each.role in ("acted", "held")):
                words, goes_on = deed.english(self._called), is_ongoing(reading.text) or deed.role == "held"
                words = self._opened_first(deed) + words
                if deed.who not in (None, line.who):
                    placed += [(f"{deed.who} {words}", None)] * deed.meanwhile
                elif at == 0 and deed.who and (goes_on or cuts_in):
                    placed.append((words, None))
                else:
                    placed.append((f"meanwhile {words}" if goes_on and deed.who and at > 0 else words, at))
        readings = [reading for _, reading in asides]
        row = Scripted(
            who,
            line.line,
            next((self._ids[each.to] for each in reversed(readings) if each.to in self._sheet.cast), None),
            actions=tuple(words for words, _ in placed),
            places=tuple(at for _, at in placed),
            stresses=line.stresses,
            delivery=next((each.delivery for each in readings if each.delivery), self._delivery),
            unseen=line.unseen,
            dual=line.dual,
            extensions=line.extensions,
            asides=tuple(aside for aside, _ in asides),
        )
        self._held, self._delivery = {}, None
        if not (row.line or row.actions):
            self._told += (f"{line.who}: ({text})" for (_, text), _ in asides)
            return
        is_own_lead_in = (
            last and last.who == who and not (last.line or self._is_shared or line.unseen or line.dual)
        )
        if (
            last
            and is_own_lead_in
            and len(last.actions) <= MOST_WITH_A_LINE
            and line.who not in self._outside
        ):
            self._rows.pop()
            self._told, self._waits = [*last.before, *last.after, *self._told], [*last.actions, *self._waits]
            if self._waits[-1].startswith(ACTS["enter"].says) and 0 not in row.places:
                # They speak as they arrive, and do not first come to a stop.
                row = replace(row, actions=(self._waits.pop(), *row.actions), places=(None, *row.places))
        if not line.unseen:
            self._outside.discard(line.who)
        self._begin(row, line.who)
        self._is_shared = any(deed.who not in (None, line.who) for each in readings for deed in each.deeds)

    def _begin(self, row: Scripted, name: str) -> None:
        """What waits is done first in this move, unless its mover is not there to be seen waiting."""
        if self._rows and name in self._outside and self._waits:
            told, self._told = self._told, []
            self._extend(self._waits)
            self._told, self._waits = told, []
        waits = tuple(self._waits)
        self._rows.append(
            replace(
                row,
                actions=waits + row.actions,
                places=(0,) * len(waits) + row.places,
                before=tuple(self._told),
            )
        )
        self._told, self._waits, self._is_shared = [], [], False

    def _extend(self, actions: Sequence[str], at: int | None = AFTER_THE_LINE) -> None:
        """The last move also takes these, and the paragraphs that they come from."""
        last = self._rows[-1]
        places = (at if last.line or at is None else 0,) * len(actions)
        self._rows[-1] = replace(
            last,
            actions=(*last.actions, *actions),
            places=last.places + places,
            after=(*last.after, *self._told),
        )
        self._told = []


def _part_of(line: ScriptLine, first: int, end: int) -> ScriptLine:
    words = line.line.split()
    if (first, end) == (0, len(words)):
        return line
    stresses = tuple(each - first for each in line.stresses if first <= each < end)
    return replace(line, line=" ".join(words[first:end]), stresses=stresses, dual=line.dual and not first)
