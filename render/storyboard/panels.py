"""Chooses a storyboard's panels: one for each story event and each exchange, and at least one a shot."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from core.base.errors import Cancel, stop_if
from core.scene.operations.cut_to import heading_of
from core.world.move import EXTENSIONS
from core.world.performance import Line, Performance
from core.world.things import Set
from grammars.vocabulary import DELIVERIES
from render.film.cues import written_lines
from render.film.footage import Footage
from render.shots import Shot, plan_shots
from render.storyboard.events import Chronicle, Event
from render.storyboard.wording import caption, errand, is_story, listed, predicate, sound_in_words

TRANSITIONS = {"cut": "CUT TO:", "fade": "FADE IN:", "dissolve": "DISSOLVE TO:"}
FADE_OUT, SOUND = "FADE OUT.", "SOUND"
POSES = {
    "stand": "standing",
    "sit": "seated",
    "lie": "lying down",
    "kneel": "kneeling",
    "crouch": "crouching",
}
AT_ONCE_S = 0.7
"""Words that are said within this of an event, by someone who is in it, go in its panel."""
MOST_LINES, NEIGHBOURS = 3, 8


@dataclass
class Panel:
    at_s: float
    move: int
    frame: int
    event: Event | None = None
    label: str = ""
    """The shot's number, and a letter if it has several panels: "4b"."""
    told: list[tuple[str, str]] = field(default_factory=list)
    """Who does what."""
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Who speaks and how, and the words. A sound that is called for is among them."""

    @property
    def action(self) -> str:
        return caption(self.told)


@dataclass
class Setup:
    """One of the film's shots, which may run through several moves."""

    number: int
    framing: str
    start_s: float
    seconds: float = 0.0
    panels: list[Panel] = field(default_factory=list)
    heading: str = ""
    """Only the first shot of a stretch has a heading or a transition."""
    transition: str = ""
    fades_out: bool = False

    @property
    def slug(self) -> str:
        return "  ".join(filter(None, (self.transition, self.heading)))


@dataclass(frozen=True)
class Board:
    footage: Footage
    setups: list[Setup]
    shots: list[tuple[Shot, ...]]
    """Of each move."""

    @property
    def panels(self) -> list[Panel]:
        return [panel for setup in self.setups for panel in setup.panels]

    @property
    def summary(self) -> str:
        shots, panels = len(self.setups), len(self.panels)
        length = clock(sum(each.seconds for each in self.setups))
        return f"{shots} shot{'s' * (shots != 1)} · {panels} panel{'s' * (panels != 1)} · {length}"


@dataclass(frozen=True)
class _Said:
    """What is said in one move's part of a shot, and the panel that it would have alone."""

    who: str
    start_s: float
    end_s: float
    panel: Panel


@dataclass
class _Draft:
    setup: Setup
    opening: Panel | None = None
    """The panel that shows who is there as a stretch begins."""
    middle: Panel | None = None
    longest: int = 0
    said: list[_Said] = field(default_factory=list)
    events: list[tuple[float, Event]] = field(default_factory=list)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def board_of(footage: Footage, aspect: float, cancel: Cancel = None) -> Board:
    moves, names, chronicle = footage.performances, footage.names, Chronicle()
    drafts, planned, sets, starts_s = list[_Draft](), list[tuple[Shot, ...]](), list[Set](), [0.0]
    for number, (shots, move) in enumerate(zip(plan_shots(moves, aspect, names), moves, strict=True)):
        stop_if(cancel)
        chronicle.add(move)
        for shot in shots:
            if not (shot.continues and drafts):
                start_s = starts_s[-1] + shot.first / move.fps
                drafts.append(_Draft(Setup(len(drafts) + 1, shot.caption, start_s)))
            _add(drafts[-1], move, number, shot, starts_s[-1], names)
        drafts[-1].setup.fades_out = move.fades_out
        planned.append(shots)
        sets.append(move.start.set)
        starts_s.append(starts_s[-1] + move.seconds)
    fps, cuts_s, events = moves[0].fps, [each.setup.start_s for each in drafts], chronicle.events
    for event in events:
        at_s = starts_s[event.move] + event.frame / fps
        drafts[bisect_right(cuts_s, at_s + 1e-6) - 1].events.append((at_s, event))
    stories = {
        id(event)
        for at, event in enumerate(events)
        if is_story(event, events[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS])
    }
    for draft in drafts:
        _lay_out(draft, stories, names, sets)
    for panel in (each for draft in drafts for each in draft.setup.panels if not (each.told or each.lines)):
        coming = (
            each
            for each in events
            if each.start_s <= panel.at_s and (each.move, each.frame) > (panel.move, panel.frame)
        )
        panel.told += (
            (names.get(each.who, each.who), words) for each in coming if (words := errand(each, names))
        )
    return Board(footage, [each.setup for each in drafts], planned)


def _add(
    draft: _Draft, move: Performance, number: int, shot: Shot, clock_s: float, names: Mapping[str, str]
) -> None:
    """One move's part of a shot."""

    def panel(frame: float) -> Panel:
        frame = int(np.clip(frame, shot.first, shot.end - 1))
        return Panel(clock_s + frame / move.fps, number, frame)

    setup, stage = draft.setup, move.start.set
    setup.seconds += shot.frames / move.fps
    if shot.first == 0 and (move.transition or number == 0):
        setup.heading = move.heading or (heading_of(stage) if stage.things or stage.room else "")
        setup.transition = TRANSITIONS.get(move.transition or "", "") * (
            number > 0 or move.transition == "fade"
        )
        draft.opening = panel(0) if setup.heading else None
        if draft.opening:
            draft.opening.told += _who_is_there(move, names)
    if shot.frames > draft.longest:
        draft.longest, draft.middle = shot.frames, panel((shot.first + shot.end) // 2)
    said, heard_s = [], []
    for line in written_lines(move):
        texts, moments = _words(line)
        frames = np.minimum(moments * move.fps, move.frames - 1)
        if heard := np.flatnonzero((shot.first <= frames) & (frames < shot.end)).tolist():
            words = " ".join(texts[heard[0] : heard[-1] + 1])
            words = "…" * (heard[0] > 0) + words + "…" * (heard[-1] < len(texts) - 1 and words[-1].isalnum())
            said.append((_speaker(line, names, len(move.lines) > 1), words))
            heard_s += moments[heard].tolist()
    if said:
        own = replace(panel(sorted(heard_s)[len(heard_s) // 2] * move.fps), lines=said)
        draft.said.append(_Said(move.who, clock_s + min(heard_s), clock_s + max(heard_s), own))


def _who_is_there(move: Performance, names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    poses: dict[str, list[str]] = {}
    for who, person in move.start.people.items():
        if person.present:
            poses.setdefault(POSES[person.posture], []).append(names.get(who, who))
    return ((listed(people), f"{'are' if people[1:] else 'is'} {pose}") for pose, people in poses.items())


def _speaker(line: Line, names: Mapping[str, str], is_dual: bool) -> str:
    delivery = DELIVERIES.get(line.speech.delivery or "")
    marks = EXTENSIONS.get(line.unseen or ""), delivery and delivery.english, "at once" * is_dual
    return names.get(line.who, line.who).upper() + "".join(f" ({each})" for each in marks if each)


def _words(line: Line) -> tuple[list[str], np.ndarray]:
    """The line's words, each with its middle in seconds. One that is not said goes with the one before."""
    texts, left, moments = line.speech.line.split(), list(line.speech.words), [line.speech.start_s]
    for text in texts:
        word = left.pop(0) if left and left[0].text == text else None
        moments.append((word.start_s + word.end_s) / 2 if word else moments[-1])
    return texts, np.array(moments[1:])


def _lay_out(draft: _Draft, stories: set[int], names: Mapping[str, str], sets: Sequence[Set]) -> None:
    """Give the shot its panels, in the order of time."""
    shown = [Panel(at_s, each.move, each.frame, each) for at_s, each in draft.events if id(each) in stories]
    for panel in shown:
        assert panel.event
        panel.lines += [(SOUND, words) for words in [sound_in_words(panel.event)] if words]
    alone = []
    for said in draft.said:
        near = (each for each in shown if said.start_s - AT_ONCE_S < each.at_s < said.end_s + AT_ONCE_S)
        if host := next((each for each in near if each.event and each.event.who == said.who), None):
            host.lines += said.panel.lines
        else:
            alone.append(said.panel)
    panels = [draft.opening] if draft.opening else []
    for is_talk, run in groupby(
        sorted([*shown, *alone], key=lambda each: each.at_s), lambda each: not each.event
    ):
        own = list(run)
        for first in range(0, len(own), MOST_LINES) if is_talk else ():
            own[first].lines += [line for each in own[first + 1 : first + MOST_LINES] for line in each.lines]
        panels += own[::MOST_LINES] if is_talk else own
    assert draft.middle
    draft.setup.panels = panels = panels or [draft.middle]
    for at_s, event in sorted(draft.events, key=lambda each: each[1].start_s):
        nearest = min(panels, key=lambda each: (each.event is not event, abs(each.at_s - at_s)))
        words = predicate(event, names, sets[event.move])
        nearest.told += [(names.get(event.who, event.who), words)] * bool(words)
    for number, panel in enumerate(panels):
        letters = chr(ord("a") + number % 26) * (1 + number // 26)
        panel.label = f"{draft.setup.number}{letters * (len(panels) > 1)}"
