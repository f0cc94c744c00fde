"""A script's breakdown as the commands show it: as JSON, which assistants get too, and in words."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from core.base.errors import BadInput
from core.scene.breakdown.sheet import MARK, Breakdown, Reading, SceneSheet
from core.scene.breakdown.suiting import is_held
from director.commands.common.terminal import table
from director.text.breakdown import SEXES, SIGNS, direction_text, person_text, scene_rows, summary

Key = TypeVar("Key")


def pairs(typed: Sequence[str] | None, option: str, kind: Callable[[str], Key]) -> dict[Key, str]:
    """Corrections, from such as "12=Nora sits down"."""
    found = {}
    for each in typed or ():
        name, equals, words = each.partition("=")
        if not equals or (kind is int and not re.fullmatch(r"\d{1,9}", name.strip(), re.ASCII)):
            first = "a number" if kind is int else "a name"
            raise BadInput(f"{option} takes {first}, = and the correction, not {each[:60]!r}.")
        found[kind(name.strip())] = words
    return found


def breakdown_json(found: Breakdown) -> dict[str, Any]:
    return {
        "title": found.title,
        "cast": [
            {
                "name": each.name,
                "sex": SEXES.get(each.sex or ""),
                "age_years": each.age,
                "about": each.about,
                "speaks": each.speaks,
            }
            for each in found.people
        ],
        "scenes": list(map(_scene_json, found.scenes)),
        "left_to_the_model": len(found.questions),
    }


def _scene_json(sheet: SceneSheet) -> dict[str, Any]:
    place = sheet.location
    return {
        "number": sheet.number,
        "heading": sheet.heading,
        "set": place.set,
        "time": place.time,
        "weather": place.weather,
        "doubts": [*filter(None, [place.doubt])],
        "cast": list(sheet.cast),
        "outside": list(sheet.outside),
        "props": [each.name for each in sheet.props if is_held(each.kind)],
        "furniture": [each.name for each in sheet.props if not is_held(each.kind)],
        "stand_ins": {
            each.name: each.kind for each in sheet.props if each.is_a_stand_in or each.kind == MARK
        },
        "directions": list(map(_reading_json, sheet.readings)),
    }


def _reading_json(reading: Reading) -> dict[str, Any]:
    return {
        "number": reading.number,
        "row": reading.row,
        "text": reading.text,
        "speaker": reading.speaker,
        "kind": reading.kind,
        "reading": str(reading),
        "deeds": [
            {
                "who": each.who,
                "does": each.english(),
                "thing": each.thing,
                "to": each.other,
                "role": each.role,
            }
            for each in reading.deeds
        ],
        "delivery": reading.delivery,
        "mark": reading.mark,
        "why": [*reading.undone, *reading.doubts],
        "by": reading.by,
    }


def breakdown_text(found: Breakdown, directions: bool) -> Iterator[str]:
    yield from [found.title] * bool(found.title)
    yield table([(each.name, person_text(each)) for each in found.people], "  ")
    for sheet in found.scenes:
        yield f"\n{sheet.number}. {sheet.heading or 'The scene'}"
        yield table(list(scene_rows(sheet)), "  ")
        for each in sheet.readings if directions else ():
            yield (
                f"{SIGNS[each.mark]}{each.number:>4}  {direction_text(each)}\n         → {each}"
                + " (corrected)" * (each.by == "writer")
            )
            yield from (f"           {why}" for why in (*each.undone, *each.doubts))
    yield f"\n{summary(found)}"
