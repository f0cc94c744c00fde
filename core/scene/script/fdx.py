"""Reads a Final Draft file, which is XML. Its paragraphs are numbered from 1 in place of rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element as Xml
from xml.etree.ElementTree import ParseError, fromstring

from core.base.errors import BadInput
from core.scene.script.elements import (
    EDITING,
    Dialogue,
    Direction,
    Element,
    Heading,
    Parenthetical,
    Spoken,
    Title,
    Transition,
)

_EMPHATIC = {"Bold", "Italic", "Underline"}
_LEFT_OUT = ("Cast List", "New Act", "End of Act", "Act Break", "Summary", "Note", "Outline")
"""How the names of the kinds of paragraph that are no part of a scene begin."""


def is_fdx(text: str) -> bool:
    return bool(re.match(r"\s*(?:<\?xml[^>]*>\s*)?<FinalDraft\b", text))


def read_fdx(text: str) -> list[Element]:
    """Notes and omitted scenes are left out. Raises `BadInput`."""
    # That leaves no room for a DOCTYPE, so no entity is ever expanded.
    if not is_fdx(text):
        raise BadInput("this is not a Final Draft file")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise BadInput(f"this Final Draft file is damaged: {error}") from None
    titles = filter(None, (_text(each).text for each in root.iterfind("TitlePage/Content/Paragraph")))
    elements: list[Element] = [Title(0, title)] if (title := next(titles, "")) else []
    for number, (paragraph, is_dual) in enumerate(_paragraphs(root), 1):
        kind, said, last = (
            paragraph.get("Type", "Action"),
            _text(paragraph),
            elements[-1] if elements else None,
        )
        if not said.text or kind.startswith(_LEFT_OUT):
            continue
        if kind == "Character":
            name, _, rest = said.text.partition("(")
            extensions = tuple(each.strip() for each in re.findall(r"\(([^()]*)\)", f"({rest}"))
            elements.append(Dialogue(number, name.strip().upper(), (), extensions, is_dual))
        elif kind in ("Dialogue", "Lyrics", "Parenthetical") and isinstance(last, Dialogue):
            aside = Parenthetical(said.text.removeprefix("(").removesuffix(")").strip())
            elements[-1] = replace(last, parts=(*last.parts, aside if kind == "Parenthetical" else said))
        elif kind == "Dialogue":
            raise BadInput(f"paragraph {number} is dialogue with no character's name above it")
        elif kind == "Scene Heading":
            elements.append(Heading(number, said.text.upper()))
        elif kind == "Transition" or EDITING.fullmatch(said.text):
            elements.append(Transition(number, said.text.upper()))
        else:
            elements.append(Direction(number, said.text))
    return elements


def _paragraphs(root: Xml) -> Iterator[tuple[Xml, bool]]:
    """Each with whether it is in the second of two speeches that are side by side."""
    for each in root.iterfind("Content/Paragraph"):
        speakers = 0
        for inner in each.findall("DualDialogue/Paragraph") or [each] * (
            each.find(".//OmittedScene") is None
        ):
            speakers += inner.get("Type") == "Character"
            yield inner, speakers > 1


def _text(paragraph: Xml) -> Spoken:
    text, spans = "", []
    for run in paragraph.iterfind("Text"):
        words = re.sub(r"\s+", " ", run.text or "")
        words = words.lstrip() if not text or text.endswith(" ") else words
        if _EMPHATIC & {*run.get("Style", "").split("+")}:
            spans.append((len(text), len(text) + len(words)))
        text += words
    return Spoken(text.rstrip(), tuple(spans))
