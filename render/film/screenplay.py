"""The record as a Fountain screenplay, which `director new --script` reads back."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from core.scene.record.scene import Note
from core.scene.record.take import Take
from core.scene.script.elements import JOINER, SCENE_HEADING, Dialogue, Direction, Transition
from core.scene.script.emphasis import write_emphasis
from core.scene.script.fountain import read_fountain
from core.scene.script.names import shown_name
from core.scene.staging.line_order import stretches
from core.world.move import AFTER_THE_LINE, EXTENSIONS, Action, Move
from core.world.performance import Performance
from core.world.things import Set
from render.film.cues import printable
from render.film.footage import Footage

BARE_STAGE = "INT. A BARE STAGE"
_TRANSITIONS = {"cut": "CUT TO:", "fade": "FADE IN:", "dissolve": "DISSOLVE TO:"}
_FOUNTAIN_SIGNS = tuple(".!@#=~>(")
"""A row that opens with one of these is no plain action or dialogue."""


def paragraphs(footage: Footage) -> Iterator[str]:
    """Each is followed by an empty row. What came from a script is in the writer's own words."""
    entries = [entry for turn in footage.turns for entry in turn.entries]
    is_scripted = any(isinstance(each, Take) and each.move.asides is not None for each in entries)
    opening = next((each for each in entries[:1] if isinstance(each, Note)), Note("floor"))
    if footage.title:
        yield f"Title: {_literal(footage.title)}"
    heading = _heading(footage.performances[0].start.set)
    yield from [heading] * (opening.kind != "cut" or not (opening.text or is_scripted))
    if footage.situation and not (
        is_scripted and opening.text and footage.situation.startswith(opening.text)
    ):
        yield _action(footage.situation)
    moves, names = iter(footage.performances), {who: printable(name) for who, name in footage.names.items()}
    is_after_a_cut = False
    for turn in footage.turns:
        if len(footage.turns) > 1 and turn.entries and not is_scripted:
            yield f"# Turn {turn.number}"
        told = {each.text for each in turn.entries if isinstance(each, Note)}
        for entry in turn.entries:
            if isinstance(entry, Note):
                is_after_a_cut |= entry.kind == "cut"
                yield from _noted(entry, names, is_scripted, is_first=entry is opening)
                continue
            if heading != (heading := _heading(next(moves).start.set)) and not is_after_a_cut:
                yield heading
            is_after_a_cut = False
            # The stage direction before it has said the same.
            yield from () if entry.directed else _taken(entry, names, told)
    for move in () if footage.turns else moves:
        yield from _performed(move, names)


def _noted(note: Note, names: Mapping[str, str], is_scripted: bool, is_first: bool) -> Iterator[str]:
    if note.kind == "fade_out":
        yield _transition(note.written or "FADE OUT.")
    elif note.kind == "cut":
        usual = _TRANSITIONS[note.transition] * (
            not is_scripted and not (is_first and note.transition == "cut")
        )
        yield from map(_transition, filter(None, [note.written or usual]))
        row = _literal(note.text)
        yield from [row if SCENE_HEADING.match(row) and row.isupper() else f".{row}"] * bool(row)
    elif note.kind == "direction" and is_scripted and note.text.isupper() and note.text.endswith("TO:"):
        yield _transition(note.text)
    elif note.kind in ("direction", "joins"):
        yield _action(note.english(names))


def _transition(words: str) -> str:
    row = _literal(words)
    return (
        row
        if read_fountain(f"{BARE_STAGE}\n\n{row}")[1:] == [Transition(3, words)]
        else f"> {row.rstrip('<')}"
    )


def _heading(stage: Set) -> str:
    if stage.name == Set().name:
        return BARE_STAGE
    return f"{'INT.' if stage.room else 'EXT.'} {_literal(stage.name.replace('_', ' ').upper())}"


def _taken(take: Take, names: dict[str, str], told: Collection[str]) -> Iterator[str]:
    """A silence that the mover holds is not written again if it is among the directions that are `told`."""
    name, move = names[take.who], take.move
    if move.asides is not None:
        yield from [_speech(name, move, move.asides)] * bool(printable(move.line) or move.asides)
        return
    own = re.compile(rf"^(?:{re.escape(name)}|s?he) ", re.IGNORECASE)

    def deeds(actions: Iterable[Action]) -> str:
        said = (action.english(names) for action in actions if action.text not in told or action.kind)
        return ", then ".join(own.sub("", each).removesuffix(".") for each in said if each.strip())

    to = names.get(move.to or "") if len(names) > 2 else None
    asides, count = [(0, f"to {to}")] * bool(to), 0
    for actions, words in stretches(move):
        asides.append((count, deeds(actions)))
        count += words
    yield from _move(name, move, asides)


def _performed(move: Performance, names: dict[str, str]) -> Iterator[str]:
    """A program has no words for what it does, but it has verbs."""
    verbs = ", ".join(dict.fromkeys(span.verb.replace("_", " ") for span in move.spans))
    line, stresses = (move.speech.line, move.speech.emphasis) if move.speech else ("", ())
    said = Move(move.who, None, None, line, stresses=stresses)
    yield from _move(names.get(move.who, move.who), said, [(0, verbs and f"performs: {verbs}")])


def _move(name: str, move: Move, asides: Sequence[tuple[int, str]]) -> Iterator[str]:
    if printable(move.line):
        yield _speech(name, move, asides)
    elif asides[-1][1]:
        yield _action(f"{name} {asides[-1][1]}.")


def _speech(name: str, move: Move, asides: Sequence[tuple[int, str]]) -> str:
    """Each aside comes after so many of the line's words."""
    words, rows = move.line.split(), list[str]()
    placed = [(len(words) if at == AFTER_THE_LINE else at, text) for at, text in asides if text]
    places = sorted({0, len(words), *(at for at, _ in placed)})
    for first, end in pairwise([*places, len(words)]):
        rows += (f"({_unbracketed(text)})" for at, text in placed if at == first)
        if first < end:
            rows.append(
                _dialogue(
                    " ".join(words[first:end]),
                    [each - first for each in move.stresses if first <= each < end],
                )
            )
    extensions = move.extensions or ([EXTENSIONS[move.unseen]] if move.unseen else [])
    marks = "".join(f" ({_unbracketed(each)})" for each in extensions) + " ^" * move.dual
    return "\n".join([_cue(name) + marks, *rows])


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
