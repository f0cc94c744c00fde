"""Turns a script's elements into its cast and its lines, each of which becomes one move."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.scene.record.limits import MAX_LINE, MAX_SITUATION
from core.scene.script.elements import (
    Dialogue,
    Direction,
    Doubt,
    Element,
    Heading,
    Parenthetical,
    Spoken,
    Title,
)
from core.scene.script.names import Cast, cast_of, one_voice_each, subject_of
from core.scene.script.sentences import pieces, sentences
from core.scene.script.wording import ENTRANCE, is_deed, is_stage_event
from core.scene.staging.doers import Names
from core.world.move import AFTER_THE_LINE
from core.world.speech import ends_in_a_dash

_NOT_ACTED = re.compile(
    r"cont(?:['’]?d|inued|inuing)?\.?|more|[vo]\.?\s?[osc]\.?|then|off|pre-?lap|filtered", re.IGNORECASE
)
_PRONOUN = re.compile(r"(?:s?he|his|her)\b", re.IGNORECASE)
_OTHER_SUBJECT = re.compile(r"(?:The|They|There|All|Both|Everyone|Everybody|Nobody) ")
_MEANWHILE = re.compile("meanwhile", re.IGNORECASE)
_MOST_DOUBTS = 10


@dataclass(frozen=True)
class ScriptLine:
    who: str
    line: str
    """As written, without marks of emphasis. Empty where someone only acts."""
    to: str | None = None
    """Whom a parenthetical says that it is spoken to."""
    actions: tuple[str, ...] = ()
    """Its parentheticals, and the stage directions that its speaker carries out."""
    directions: tuple[str, ...] = ()
    """The other stage directions just before it."""
    stresses: tuple[int, ...] = ()
    """The words that the writer emphasised, as indexes into `line.split()`."""
    places: tuple[int | None, ...] = ()
    """Where each of the actions stands, as an `Action`'s `at`."""


@dataclass(frozen=True)
class Script:
    cast: tuple[str, ...]
    """In the order in which they first speak."""
    lines: tuple[ScriptLine, ...]
    title: str = ""
    setting: str = ""
    """The first scene heading and the description under it."""
    closing: tuple[str, ...] = ()
    """Stage directions after the last line."""
    warnings: tuple[str, ...] = ()
    """For each row that could be read in two ways: its number, and which was taken."""

    def line_count(self, who: str) -> int:
        """How many lines the character of this name speaks."""
        return sum(bool(each.line) for each in self.lines if each.who.casefold() == who.casefold())


def script_of(elements: Sequence[Element], doubts: Sequence[Doubt] = ()) -> Script:
    """The elements must hold a speech. Raises `BadInput` past a limit."""
    elements = list(
        one_voice_each([each for each in elements if not isinstance(each, Dialogue) or each.parts])
    )
    cast = cast_of(each for each in elements if isinstance(each, Dialogue))
    opening = next(index for index, each in enumerate(elements) if isinstance(each, Dialogue))
    title = next((each.text for each in elements if isinstance(each, Title)), "")
    setting = " ".join(_full_stop(e.text) for e in elements[:opening] if isinstance(e, Heading | Direction))
    lines, closing = _lines(elements, cast, opening)
    warnings = [str(each) for each in doubts[:_MOST_DOUBTS]]
    if rest := doubts[_MOST_DOUBTS:]:
        warnings.append(f"{len(rest)} more from row {rest[0].row} on are ambiguous too")
    setting = setting[slice(*next(pieces(setting, MAX_SITUATION)))].strip()
    return Script(tuple(cast.values()), tuple(lines), title, setting, tuple(closing), tuple(warnings))


def _lines(elements: Sequence[Element], cast: Cast, opening: int) -> tuple[list[ScriptLine], list[str]]:
    lines: list[ScriptLine] = []
    directions: list[str] = []
    actor = None
    for index, element in enumerate(elements):
        if isinstance(element, Heading) and index > opening:
            directions.append(element.text)
        told = [element.text] if isinstance(element, Direction) else []
        for each in _speech(element, cast) if isinstance(element, Dialogue) else told:
            if isinstance(each, ScriptLine):
                actor = each.who
                _append(lines, each, directions)
                continue
            for sentence in sentences(each):
                named = subject_of(sentence, cast) or _first_of_several(sentence, cast)
                actor = named or actor
                if named and lines and lines[-1].line and not directions and _MEANWHILE.match(sentence):
                    last = lines.pop()
                    lines.append(
                        replace(last, actions=(*last.actions, sentence), places=(*last.places, None))
                    )
                elif actor and (named or _PRONOUN.match(sentence)):
                    _append(lines, ScriptLine(actor, "", actions=(sentence,), places=(0,)), directions)
                elif index >= opening:
                    directions.append(sentence)
    return _folded(lines), directions


def _first_of_several(sentence: str, cast: Cast) -> str | None:
    """Of "Sam and Maya sit down", Sam. The move is his, and Maya is among its others."""
    names = Names({name: name for name in cast.values()})
    opening = next(names.predicates(sentence, names.some), None)
    doers = names.ids(opening.subject) if opening and not opening.start else ()
    return doers[0] if doers[1:] else None


def _append(lines: list[ScriptLine], new: ScriptLine, directions: list[str]) -> None:
    """What someone does just before they speak becomes part of that move."""
    if lines and lines[-1].who != new.who and new.line and ends_in_a_dash(lines[-1].line):
        # Whoever interrupts does not first wait for their own parenthetical.
        new = replace(new, places=tuple(each or None for each in new.places))
    if lines and lines[-1].who == new.who and not lines[-1].line:
        before = lines.pop()
        lines.append(replace(_preceded(new, before.actions), directions=(*before.directions, *directions)))
    else:
        lines.append(replace(new, directions=tuple(directions)))
    directions.clear()


def _preceded(line: ScriptLine, actions: tuple[str, ...]) -> ScriptLine:
    return replace(line, actions=actions + line.actions, places=(0,) * len(actions) + line.places)


def _folded(lines: list[ScriptLine]) -> list[ScriptLine]:
    """Fewer wordless moves: a deed joins the doer's line just before it, or at the opening, their first."""
    folded: list[ScriptLine] = []
    opening: dict[str, tuple[str, ...]] = {}
    speakers = {each.who for each in lines if each.line}
    for line in lines:
        if not folded and not line.line and not line.directions and line.who in speakers:
            opening[line.who] = opening.get(line.who, ()) + line.actions
        elif folded and not line.line and line.who == folded[-1].who:
            last = folded.pop()
            directions = last.directions + line.directions
            places = last.places + (AFTER_THE_LINE,) * len(line.actions)
            folded.append(
                replace(last, actions=last.actions + line.actions, directions=directions, places=places)
            )
        else:
            folded.append(_preceded(line, opening.pop(line.who, ())))
    return folded


def _speech(dialogue: Dialogue, cast: Cast) -> Iterator[ScriptLine | str]:
    """One line, or several if it is over the limit, and around them the directions that are about others."""
    who, to = cast[dialogue.who.casefold()], None
    text, emphasised, asides = _joined([*map(Parenthetical, dialogue.extensions), *dialogue.parts])
    spans = list(pieces(text, MAX_LINE))
    starts = [start for start, _ in spans]
    placed: list[list[tuple[int, str]]] = [[] for _ in spans]
    for place, aside in asides:
        placed[bisect_right(starts, place) - 1].append((place, aside))
    for (start, end), own in zip(spans, placed, strict=True):
        actions, places, after = [], [], []
        for place, aside in own:
            deeds, others = _parted(aside, who, cast)
            if others and place > start:
                after.append(others)
            elif others:
                yield others
            addressee, action = _addressed(deeds, who, cast)
            to = addressee or to
            if action:
                actions.append(action)
                is_last = place > start and not text[place:end].strip()
                places.append(AFTER_THE_LINE if is_last else len(text[start:place].split()))
        stresses = tuple(
            number
            for number, word in enumerate(re.finditer(r"\S+", text[start:end]))
            if any(start + at in emphasised and text[start + at].isalnum() for at in range(*word.span()))
        )
        if (line := text[start:end].strip()) or actions:
            yield ScriptLine(who, line, to, tuple(actions), stresses=stresses, places=tuple(places))
        yield from after


def _joined(parts: Sequence[Spoken | Parenthetical]) -> tuple[str, set[int], list[tuple[int, str]]]:
    """All that is said, the indexes of its emphasised characters, and each aside with its place in it."""
    text, emphasised, asides = "", set[int](), []
    for part in parts:
        if isinstance(part, Parenthetical):
            asides.append((len(text) + bool(text), part.text))
        elif part.text:
            text += " " if text and not re.match(r"[,;:!?](?:\s|$)", part.text) else ""
            emphasised.update(len(text) + at for span in part.emphasis for at in range(*span))
            text += part.text
    return text, emphasised, asides


def _parted(aside: str, who: str, cast: Cast) -> tuple[str, str]:
    """What an aside has the speaker do, and its sentences from the first that is about something else."""
    told = sentences(aside)
    for index, sentence in enumerate(told):
        subject = subject_of(sentence, cast)
        is_event = _OTHER_SUBJECT.match(sentence) or ENTRANCE.match(sentence) or is_stage_event(sentence)
        if subject != who and (subject or (is_event and sentence[0].isupper() and not is_deed(sentence))):
            return " ".join(told[:index]), " ".join(told[index:])
    return aside, ""


def _addressed(aside: str, who: str, cast: Cast) -> tuple[str | None, str]:
    """Whom an aside says that the line is for, and the rest of it that can be acted."""
    to, kept = None, []
    for phrase in filter(None, (each.strip() for each in re.split(r"[,;]", aside))):
        found = re.fullmatch(r"(?:aside )?to (.+?)\.?", phrase.casefold())
        name = found and (cast.get(found[1]) or cast.get(found[1].removeprefix("the ")))
        if name and name != who:
            to = name
        elif not _NOT_ACTED.fullmatch(phrase):
            kept.append(phrase)
    return to, ", ".join(kept)


def _full_stop(text: str) -> str:
    return text if text[-1:] in ".!?…。" else text + "."
