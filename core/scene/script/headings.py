"""Recognizes the rows of a play that give its structure: acts, scenes, labelled rows and front matter."""

import re
from typing import Literal, NamedTuple

from core.scene.script.elements import EDITING, SCENE_HEADING

_NUMBER = r"(?:\d+|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten|(?:the )?{ordinal}|the last)"
_ORDINAL = r"(?:first|second|third|fourth|fifth)"
_PART = rf"(?:(?:act|scene) {_NUMBER.format(ordinal=_ORDINAL)}|(?:the )?{_ORDINAL} (?:act|scene))\b"
_DIVISION = re.compile(
    rf"(?P<part>{_PART}(?:[.,:]? +{_PART})?|(?:the )?scene|(?:prologue|epilogue|induction)(?=$)"
    r"|(?:действие|акт|сцена|явление|картина) (?:\d+|[ivx]+|(?:перв|втор|трет|четв[её]рт|пят)\w+))"
    r"(?:$| ?(?:[.:—–-]+|(?=\())[*_]* *(?P<place>.*))",
    re.IGNORECASE,
)
_FIRST = re.compile(
    r"(?:act|scene|the|first|one|\bi\b|\b1\b|prologue|induction|действие|акт|перв\w\w|\W)+", re.IGNORECASE
)
_NUMBERED = re.compile(r"(\d{1,3}[A-Z]?)\.?\s+(?P<slug>.{1,200}?)(?:\s\1\.?)?")
"""A shooting script has a scene's number on either side of its heading."""
_CLOSE = re.compile(
    r"(?:(?:the )?end(?: of (?:the )?(?:\w+ )?(?:act|scene|play)(?: \w+)?)?"
    r"|curtain|act drop|finis|tableau)\.?",
    re.IGNORECASE,
)
CAST_LIST = re.compile(
    r"(?:the )?(?:dramatis person(?:ae|æ)|(?:cast|list) of characters|cast|characters|persons|people)"
    r"(?: (?:of|in) the play| represented)?[.:]?|действующие лица[.:]?",
    re.IGNORECASE,
)

LabelKind = Literal["title", "credit", "note", "setting", "direction"]
_LABELS: dict[LabelKind, str] = {
    "title": "title",
    "credit": "credits?|authors?|(?:written |translated )?by|translator|source|(?:draft |release )?date|draft"
    "|contact|copyright|revision|version|episode|genre|language",
    "note": "notes?|cast|characters|dramatis personae",
    "setting": "setting|location|place|time|at rise|situation",
    "direction": "action|(?:stage )?direction|sound|sfx|music|lights|lighting|super|insert|close up|caption",
}
_LABEL = re.compile(
    r"[*_]{0,3}(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
    + r")[*_]{0,3} ?(?:[:：]|\.?(?:—|--))[*_]{0,3}\s*(?P<text>.*)",
    re.IGNORECASE,
)
_PERSONIFIED = ("time", "music", "sound", "place", "action", "author", "translator")


class Division(NamedTuple):
    """A row that begins or ends an act or a scene."""

    place: str = ""
    """Where it says that the scene is."""
    is_first: bool = False
    """Whether the play could begin with it."""


class Label(NamedTuple):
    """A row such as "Time: the present", which has the shape of a speech."""

    kind: LabelKind
    text: str
    may_be_a_name: bool


def heading_of(row: str) -> Division | None:
    bare = row.lstrip("# ").strip("*_ ")
    if found := _DIVISION.fullmatch(bare):
        return Division(found["place"] or "", bool(_FIRST.fullmatch(found["part"])))
    slug = found["slug"].strip() if (found := _NUMBERED.fullmatch(bare)) else bare
    if SCENE_HEADING.match(slug) and (slug.isupper() or slug[3] == "."):
        return Division(slug)
    is_transition = EDITING.fullmatch(bare) or (bare.isupper() and bare.endswith(" TO:"))
    is_close = _CLOSE.fullmatch(bare.strip("[]()_ "))
    return Division() if is_transition or is_close or re.match(r"#+ ", row) else None


def label_of(row: str) -> Label | None:
    if not (found := _LABEL.fullmatch(row)):
        return None
    kind = next(kind for kind in _LABELS if found[kind])
    return Label(kind, found["text"], found[kind].lower() in _PERSONIFIED)
