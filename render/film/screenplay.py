"""The record as a Fountain screenplay, which `director new --script` reads back."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise

from core.scene.record.scene import Note
from core.scene.record.take import Take
from core.scene.script.elements import JOINER, Dialogue, Direction
from core.scene.script.emphasis import write_emphasis
from core.scene.script.fountain import read_fountain
from core.scene.script.names import shown_name
from core.scene.staging.line_order import stretches
from core.world.move import Action
from core.world.performance import Performance
from core.world.things import Set
from render.film.cues import printable
from render.film.footage import Footage

BARE_STAGE = "INT. A BARE STAGE"
_FOUNTAIN_SIGNS = tuple(".!@#=~>(")
"""A row that opens with one of these is no plain action or dialogue."""


def paragraphs(footage: Footage) -> Iterator[str]:
    """Each is followed by an empty row."""
    if footage.title:
        yield f"Title: {_literal(footage.title)}"
    yield (heading := _heading(footage.performances[0].start.set))
    if footage.situation:
        yield _action(footage.situation)
    moves, names = iter(footage.performances), {who: printable(name) for who, name in footage.names.items()}
    for turn in footage.turns:
        if len(footage.turns) > 1 and turn.entries:
            yield f"# Turn {turn.number}"
        told = {each.text for each in turn.entries if isinstance(each, Note)}
        for entry in turn.entries:
            if isinstance(entry, Take):
                if heading != (heading := _heading(next(moves).start.set)):
                    yield heading
                # The stage direction before it has said the same.
                yield from () if entry.directed else _taken(entry, names, told)
            elif isinstance(entry, Note) and entry.kind in ("direction", "joins"):
                yield _action(entry.english(names))
    for move in () if footage.turns else moves:
        yield from _performed(move, names)


def _heading(stage: Set) -> str:
    if stage.name == Set().name:
        return BARE_STAGE
    return f"{'INT.' if stage.room else 'EXT.'} {_literal(stage.name.replace('_', ' ').upper())}"


def _taken(take: Take, names: dict[str, str], told: Collection[str]) -> Iterator[str]:
    """A silence that the mover holds is not written again if it is among the directions that are `told`."""
    name, move = names[take.who], take.move
    # A script's own stage direction is a whole sentence, which opens with whoever does it.
    own = re.compile(rf"^(?:{re.escape(name)}|s?he) ", re.IGNORECASE)

    def deeds(actions: Iterable[Action]) -> str:
        said = (action.english(names) for action in actions if action.text not in told or action.kind)
        return ", then ".join(own.sub("", each).removesuffix(".") for each in said if each.strip())

    to = names.get(move.to or "") if len(names) > 2 else None
    (opening, count), *later = stretches(move)
    asides = {}
    for actions, words in later:
        asides[count], count = deeds(actions), count + words
    yield from _move(name, move.line, move.stresses, to, deeds(opening), asides)


def _performed(move: Performance, names: dict[str, str]) -> Iterator[str]:
    """A program has no words for what it does, but it has verbs."""
    verbs = ", ".join(dict.fromkeys(span.verb.replace("_", " ") for span in move.spans))
    line, stresses = (move.speech.line, move.speech.emphasis) if move.speech else ("", ())
    yield from _move(names.get(move.who, move.who), line, stresses, None, verbs and f"performs: {verbs}")


def _move(
    name: str,
    line: str,
    stresses: Collection[int],
    to: str | None,
    deeds: str,
    later: Mapping[int, str] | None = None,
) -> Iterator[str]:
    """`later` holds the deeds that come after so many of the line's words."""
    if printable(line):
        rows, words = [f"({_unbracketed(each)})" for each in (to and f"to {to}", deeds) if each], line.split()
        asides = {count: text for count, text in (later or {}).items() if text}
        for first, end in pairwise(sorted({0, *asides, len(words)})):
            rows.append(
                _dialogue(
                    " ".join(words[first:end]), [each - first for each in stresses if first <= each < end]
                )
            )
            rows += [f"({_unbracketed(asides[end])})"] if end in asides else []
        yield "\n".join([_cue(name), *rows])
    elif deeds:
        yield _action(f"{name} {deeds}.")


def _literal(text: str) -> str:
    """On one row, with no emphasis, note or boneyard in it."""
    return write_emphasis(printable(text).split())


def _unbracketed(text: str) -> str:
    return _literal(text).replace("(", "❨").replace(")", "❩")


def _cue(name: str) -> str:
    """In capitals if it can be had back from them."""
    capitals = _unbracketed(name).upper()
    is_plain = re.fullmatch(r"[A-Z]+( [A-Z]+)?", capitals) and shown_name(capitals) == name
    if is_plain and isinstance(read_fountain(f"{capitals}\nYes.")[0], Dialogue):
        return capitals
    return f"@{_unbracketed(name)}{JOINER * name.endswith('^')}"


def _dialogue(line: str, stresses: Collection[int]) -> str:
    """After an invisible joiner, if it would be read as a parenthetical or a lyric."""
    row = write_emphasis([printable(word) for word in line.split()], stresses)
    return JOINER + row if row.lstrip("*_").startswith(("(", "~")) else row


def _action(text: str) -> str:
    """Forced with `!` where it might pass for a heading, a transition or a speech."""
    row = _literal(text)
    is_plain = read_fountain(f"{BARE_STAGE}\n\n{row}")[1:] == [Direction(3, printable(text))]
    return row if is_plain and not row.isupper() and not row.startswith(_FOUNTAIN_SIGNS) else f"!{row}"
