"""The words in which a script's breakdown is shown, at the desk and by the commands."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from core.scene.breakdown.shapes import shape_for
from core.scene.breakdown.sheet import BLOCK, MARK, Breakdown, Person, Prop, Reading, SceneSheet
from director.text.markup import counted

if TYPE_CHECKING:
    from core.scene.operations.rewrite import Rewritten

SIGNS: dict[str | None, str] = {"doubtful": "?", "impossible": "✗", None: " "}
SEXES = {"she": "female", "he": "male"}


def summary(found: Breakdown) -> str:
    marks = Counter(each.mark for each in found.readings)
    flagged = [f"{marks[each]} {each}" for each in ("doubtful", "impossible") if marks[each]]
    told = f"{counted(len(found.scenes), 'scene')} and {counted(marks.total(), 'direction')}"
    left = " The model has yet to check them." * bool(found.questions)
    return f"{told}{': ' * bool(flagged)}{', '.join(flagged)}.{left}"


def marks_text(found: Breakdown) -> str:
    """Empty if every direction is acted as it is written."""
    marks = Counter(str(each.mark) for each in found.readings)
    told = {"impossible": "can't be acted in full", "doubtful": "may be misread"}
    parts = [f"{counted(marks[each], 'direction')} {words}" for each, words in told.items() if marks[each]]
    return f"In the script, {' and '.join(parts)}." if parts else ""


def rewritten_text(done: "Rewritten") -> str:
    return f"{counted(done.kept, 'move')} kept, {done.made} made and {done.dropped} dropped."


def person_text(person: Person) -> str:
    facts = (
        SEXES.get(person.sex or "", "sex not given"),
        f"aged {person.age}" * bool(person.age),
        "no lines" * (not person.speaks),
    )
    about = f"{person.about}, ".removeprefix(f"{person.age}, ").removesuffix(", ")
    return ", ".join(filter(None, facts)) + f" ({about})" * bool(about)


def direction_text(reading: Reading) -> str:
    return f"{reading.speaker}: ({reading.text})" if reading.speaker else reading.text


def place_text(sheet: SceneSheet) -> str:
    return ", ".join(filter(None, (sheet.location.set, sheet.location.time, sheet.location.weather)))


def scene_rows(sheet: SceneSheet) -> Iterator[tuple[str, str]]:
    doubt = sheet.location.doubt
    yield "set", place_text(sheet) + f" ({doubt})" * bool(doubt)
    cast = (each + " (starts outside)" * (each in sheet.outside) for each in sheet.cast)
    yield "cast", ", ".join(cast) or "nobody, so it is not filmed"
    yield from [("props", ", ".join(map(_prop_text, sheet.props)))] * bool(sheet.props)
    marks = Counter(each.mark for each in sheet.readings)
    flagged = (f"{marks[each]} {each}" for each in ("doubtful", "impossible") if marks[each])
    yield "directions", ", ".join((str(marks.total()), *flagged))


def _prop_text(prop: Prop) -> str:
    shape = shape_for(prop.name, prop.kind)
    kind = {BLOCK: "a plain block", MARK: "a mark on the floor"}.get(shape, f"the {shape.replace('_', ' ')}")
    stands_in = (prop.is_a_stand_in and shape not in prop.name) or prop.kind == MARK
    return prop.name.replace("_", " ") + f" ({kind} stands in)" * stands_in
