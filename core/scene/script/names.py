"""Decides which of a script's speaker names are the same person, and how each name is shown."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.base.errors import BadInput
from core.scene.record.limits import MAX_NAME
from core.scene.script.elements import Dialogue, Direction, Element, quoted

Cast = Mapping[str, str]
"""Each speaker's name as it is shown, by its case-folded form: SAM and Sam are one person."""

_CHORUS = ("both", "all", "everyone", "everybody", "together", "omnes")
_JOINED = re.compile(r",? and | ?[&/+] ?|, (?=.* and )", re.IGNORECASE)
_LOWER_CASE = re.compile(r"['’]S\b|(?<=\d)(?:St|Nd|Rd|Th)\b|(?<= )(?:Of|The|In|And|On|At|With)(?= )")
_UPPER_CASE = re.compile(r"(?<=\bMc)[a-z]|(?<= )(?:Ii|Iii|Iv|Vii?i)\b")


def shown_name(name: str) -> str:
    """A name that is all in capitals or all in small letters gets its usual capitals."""
    if not (re.sub(r"\bMc|\band\b", "", name).isupper() or name.islower()):
        return name
    return _UPPER_CASE.sub(lambda m: m[0].upper(), _LOWER_CASE.sub(lambda m: m[0].lower(), name.title()))


def one_voice_each(elements: Sequence[Element]) -> Iterator[Element]:
    """ "Both" and "Sam & Maya" are no new characters. One of them speaks, and a direction says the rest."""
    speakers = {each.who.casefold(): each.who for each in elements if isinstance(each, Dialogue)}
    people = [who for folded, who in speakers.items() if folded not in _CHORUS and not _JOINED.search(who)]
    for each in elements:
        if not isinstance(each, Dialogue):
            yield each
            continue
        named = _JOINED.split(each.who[: 4 * MAX_NAME])
        voice = next((who for who in named if who.casefold() in speakers), None) if named[1:] else None
        voice = voice or (people[0] if people and each.who.casefold() in _CHORUS else each.who)
        yield replace(each, who=voice)
        if voice != each.who:
            yield Direction(each.row, f"That was said together: {each.who}")


def cast_of(speeches: Iterable[Dialogue]) -> Cast:
    """In the order in which they first speak. Raises `BadInput` past a limit."""
    cast: dict[str, str] = {}
    for each in speeches:
        if not each.who:
            raise BadInput(f"row {each.row}: this speech has no name")
        if len(each.who) > MAX_NAME:
            raise BadInput(
                f"row {each.row}: a name is limited to {MAX_NAME} characters, and {quoted(each.who)} stands "
                "where a speaker's name does; in Fountain, a ! before it makes it action"
            )
        cast.setdefault(each.who.casefold(), shown_name(each.who))
    return cast
