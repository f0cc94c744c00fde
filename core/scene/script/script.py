"""A script that has been read: its scenes, its speakers and their lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from core.base.errors import BadInput
from core.scene.record.limits import MAX_SITUATION
from core.scene.script.elements import Dialogue, Direction, Doubt, Element, Heading, Title, Transition
from core.scene.script.lines import ScriptLine, lines_of
from core.scene.script.names import cast_of, one_voice_each
from core.scene.script.sentences import pieces

Form = Literal["fountain", "play", "fdx"]
_MOST_DOUBTS = 10


@dataclass(frozen=True)
class Said:
    row: int
    line: ScriptLine


@dataclass(frozen=True)
class ScriptScene:
    number: int
    """From 1, whatever numbers the script prints."""
    heading: str
    """Empty where the script opens without one."""
    items: tuple[Direction | Transition | Said, ...]
    """A transition belongs to the scene that it ends, and so does whatever comes before the first heading."""

    @property
    def lines(self) -> list[ScriptLine]:
        return [each.line for each in self.items if isinstance(each, Said)]


@dataclass(frozen=True)
class Script:
    source: str = field(compare=False)
    form: Form
    every_scene: tuple[ScriptScene, ...]
    title: str = ""
    warnings: tuple[str, ...] = ()
    """For each row that could be read in two ways: its number, and which was taken."""
    chosen: tuple[int, ...] = ()
    """The numbers of the scenes that are taken. Empty for all."""

    @property
    def scenes(self) -> list[ScriptScene]:
        return [each for each in self.every_scene if each.number in (self.chosen or [each.number])]

    @property
    def lines(self) -> list[ScriptLine]:
        return [line for scene in self.scenes for line in scene.lines]

    @property
    def cast(self) -> tuple[str, ...]:
        """The speakers, in the order in which they first speak."""
        return tuple(dict.fromkeys(each.who for each in self.lines))

    @property
    def setting(self) -> str:
        """The headings and the description before the first speech."""
        told: list[str] = []
        for scene in self.scenes:
            opening = list(takewhile(lambda each: not isinstance(each, Said), scene.items))
            told += (scene.heading, *(each.text for each in opening if isinstance(each, Direction)))
            if scene.lines:
                break
        setting = " ".join(each if each[-1] in ".!?…。" else f"{each}." for each in told if each)
        return setting[slice(*next(pieces(setting, MAX_SITUATION)))].strip()

    def line_count(self, who: str) -> int:
        """How many lines the character of this name speaks."""
        return sum(bool(each.line) for each in self.lines if each.who.casefold() == who.casefold())

    def only(self, scenes: str | None) -> "Script":
        """With those scenes alone, given as "3", "3-5" or "1,4-6". None changes nothing."""
        if scenes is None:
            return self
        chosen, count = set[int](), len(self.every_scene)
        for part in scenes.split(","):
            if not (found := re.fullmatch(r"\s*(\d{1,6})(?:\s*[-–]\s*(\d{1,6}))?\s*", part)):
                raise BadInput(f"Scenes are given as 3, 3-5 or 1,4-6, not {scenes[:40]!r}.")
            first, last = int(found[1]), int(found[2] or found[1])
            if not 1 <= first <= last <= count:
                has = f"scenes 1 to {count}" if count > 1 else "only one scene"
                raise BadInput(f"This script has {has}, so {part.strip()} can't be taken.")
            chosen.update(range(first, last + 1))
        return replace(self, chosen=tuple(sorted(chosen)))


def script_of(source: str, form: Form, elements: Sequence[Element], doubts: Sequence[Doubt] = ()) -> Script:
    """The elements must hold a speech. Raises `BadInput` past a limit."""
    elements = list(
        one_voice_each([each for each in elements if not isinstance(each, Dialogue) or each.parts])
    )
    cast = cast_of(each for each in elements if isinstance(each, Dialogue))
    headings, groups = [""], [list[Direction | Transition | Said]()]
    for each in elements:
        if isinstance(each, Heading):
            if headings[-1] or any(isinstance(item, Said) for item in groups[-1]):
                headings.append("")
                groups.append([])
            headings[-1] = each.text
        elif isinstance(each, Dialogue):
            groups[-1] += (Said(each.row, line) for line in lines_of(each, cast[each.who.casefold()]))
        elif not isinstance(each, Title):
            groups[-1].append(each)
    scenes = (ScriptScene(n + 1, heading, tuple(groups[n])) for n, heading in enumerate(headings))
    warnings = [str(each) for each in doubts[:_MOST_DOUBTS]]
    if rest := doubts[_MOST_DOUBTS:]:
        warnings.append(f"{len(rest)} more from row {rest[0].row} on are ambiguous too")
    title = next((each.text for each in elements if isinstance(each, Title)), "")
    return Script(source, form, tuple(scenes), title, tuple(warnings))
