"""A writer's own script, in Fountain or as plain `NAME: line` text, read for its cast and lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import BadInput
from core.scene.limits import MAX_CAST, MAX_LINE, MAX_NAME, MAX_SITUATION
from core.scene.script_marks import Mark, marks_of
from core.text_files import decode, read_bytes

MAX_ROWS = 20_000
"""About three feature films."""

_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!Mr\.)(?<!Ms\.)(?<!Dr\.)(?<!Mrs\.)\s+")
_NOT_ACTED = re.compile(r"cont(?:['’]?d|inued|inuing)?\.?|more|[vo]\.?\s?[osc]\.?|then|off", re.IGNORECASE)
_CHORUS = ("both", "all", "everyone", "everybody", "together")
_JOINED = re.compile(r" and | ?[&/+] ?", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:s?he|his|her)\b", re.IGNORECASE)


@dataclass(frozen=True)
class ScriptLine:
    who: str
    line: str
    """As written. Empty where someone only acts."""
    to: str | None = None
    """Whom a parenthetical says that it is spoken to."""
    actions: tuple[str, ...] = ()
    """Its parentheticals, and the stage directions that its speaker carries out."""
    directions: tuple[str, ...] = ()
    """The other stage directions just before it."""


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


def read_script_file(path: Path | str) -> Script:
    """Raises `BadInput`."""
    data = read_bytes(Path(path))
    try:
        return read_script(data)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read_script(source: str | bytes) -> Script:
    """Raises `BadInput` for text with no dialogue, or past a limit."""
    text = decode(source)
    if text.lstrip().startswith(("{\\rtf", "<?xml", "%PDF", "<!DOCTYPE")):
        raise BadInput("this is not plain text; export the script as Fountain or .txt")
    if text.count("\n") > MAX_ROWS:
        raise BadInput(f"a script is limited to {MAX_ROWS:,} rows")
    marks = list(_one_voice_each(marks_of(text)))
    cast = _cast(marks)
    opening = next(index for index, mark in enumerate(marks) if mark.kind == "speech")
    title = next((mark.text for mark in marks if mark.kind == "title"), "")
    setting = " ".join(_full_stop(m.text) for m in marks[:opening] if m.kind in ("heading", "direction"))
    lines, closing = _lines(marks, cast, opening)
    return Script(tuple(cast.values()), tuple(lines), title, setting[:MAX_SITUATION], tuple(closing))


def _one_voice_each(marks: list[Mark]) -> Iterator[Mark]:
    """ "Both" and "Sam & Maya" are no new characters. One of them speaks, and a direction says the rest."""
    speakers = {mark.who.casefold(): mark.who for mark in marks if mark.kind == "speech"}
    people = [who for folded, who in speakers.items() if folded not in _CHORUS and not _JOINED.search(who)]
    for mark in marks:
        named = _JOINED.split(mark.who)
        if len(named) > 1 and named[0].casefold() in speakers:
            voice = named[0]
        else:
            voice = people[0] if people and mark.who.casefold() in _CHORUS else mark.who
        yield replace(mark, who=voice)
        if voice != mark.who:
            yield Mark("direction", mark.row, f"That was said together: {mark.who}")


def _cast(marks: Iterable[Mark]) -> dict[str, str]:
    """Each speaker's name as it is shown, by its folded form: SAM and Sam are one person."""
    cast: dict[str, str] = {}
    for mark in marks:
        if mark.kind != "speech":
            continue
        if len(mark.who) > MAX_NAME:
            raise BadInput(f"line {mark.row}: a name is limited to {MAX_NAME} characters")
        is_styled = mark.who.isupper() or mark.who.islower()
        shown = re.sub(r"['’]S\b", lambda m: m[0].lower(), mark.who.title()) if is_styled else mark.who
        cast.setdefault(mark.who.casefold(), shown)
        if len(cast) > MAX_CAST:
            names = ", ".join(cast.values())
            raise BadInput(
                f"line {mark.row}: a scene is limited to {MAX_CAST} characters, and this has {names}"
            )
    if not cast:
        raise BadInput("no dialogue found: write `NAME: line`, or a NAME in capitals with its line below")
    return cast


def _lines(marks: list[Mark], cast: dict[str, str], opening: int) -> tuple[list[ScriptLine], list[str]]:
    lines: list[ScriptLine] = []
    directions: list[str] = []
    actor = None
    for index, mark in enumerate(marks):
        if mark.kind == "speech":
            spoken = _spoken(mark, cast)
            actor = spoken.who
            _append(lines, spoken, directions)
        elif mark.kind == "heading" and index > opening:
            directions.append(mark.text)
        elif mark.kind == "direction":
            for sentence in _SENTENCE_END.split(mark.text):
                named = _subject(sentence, cast)
                actor = named or actor
                if actor and (named or _PRONOUN.match(sentence) or sentence[0].islower()):
                    _append(lines, ScriptLine(actor, "", actions=(sentence,)), directions)
                elif index > opening:
                    directions.append(sentence)
    return _folded(lines), directions


def _append(lines: list[ScriptLine], new: ScriptLine, directions: list[str]) -> None:
    """What someone does just before they speak becomes part of that move."""
    if lines and lines[-1].who == new.who and not lines[-1].line:
        before = lines.pop()
        lines.append(
            replace(new, actions=before.actions + new.actions, directions=(*before.directions, *directions))
        )
    else:
        lines.append(replace(new, directions=tuple(directions)))
    directions.clear()


def _folded(lines: list[ScriptLine]) -> list[ScriptLine]:
    """Fewer wordless moves: a deed joins the doer's line just before it, or at the opening, their first."""
    folded: list[ScriptLine] = []
    opening: dict[str, tuple[str, ...]] = {}
    for line in lines:
        if not folded and not line.line and any(each.line for each in lines if each.who == line.who):
            opening[line.who] = opening.get(line.who, ()) + line.actions
        elif folded and not line.line and line.who == folded[-1].who:
            last = folded.pop()
            directions = last.directions + line.directions
            folded.append(replace(last, actions=last.actions + line.actions, directions=directions))
        else:
            folded.append(replace(line, actions=opening.pop(line.who, ()) + line.actions))
    return folded


def _subject(sentence: str, cast: dict[str, str]) -> str | None:
    """The one character whom a sentence opens with."""
    opening = re.sub(r"^(?:then|suddenly|slowly|finally|meanwhile|the),? ", "", sentence.casefold())
    for folded in sorted(cast, key=len, reverse=True):
        if re.match(rf"{re.escape(folded)}(?![\w'’]| (?:and|&) |[.!?]*$)", opening):
            return cast[folded]
    return None


def _spoken(mark: Mark, cast: dict[str, str]) -> ScriptLine:
    if len(mark.text) > MAX_LINE:
        raise BadInput(
            f"line {mark.row}: a line is limited to {MAX_LINE} characters; split it into two speeches"
        )
    who, to, actions = cast[mark.who.casefold()], None, []
    for aside in mark.asides:
        phrases = [each for each in _phrases(aside) if not _NOT_ACTED.fullmatch(each)]
        for phrase in list(phrases):
            name = (
                cast.get(phrase.casefold().removeprefix("to ")) if phrase.lower().startswith("to ") else None
            )
            if name and name != who:
                to = name
                phrases.remove(phrase)
        if phrases:
            actions.append(", ".join(phrases))
    return ScriptLine(who, mark.text, to, tuple(actions))


def _phrases(aside: str) -> Iterator[str]:
    return filter(None, (each.strip() for each in re.split(r"[,;]", aside)))


def _full_stop(text: str) -> str:
    return text if text[-1:] in ".!?…。" else text + "."
