"""Takes a writer's corrections to a breakdown, and refuses any that can't be followed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from core.base.errors import BadInput, unknown
from core.body.lookbook import has_look
from core.scene.breakdown.looks import says_how_one_looks
from core.scene.breakdown.screenplay import Screenplay
from core.scene.breakdown.sheet import Corrections
from core.scene.record.cast import name_key
from core.scene.record.limits import MAX_LINE, limited
from core.world.set_files import set_files
from core.world.things import key
from core.world.time_of_day import TIMES

WEATHERS = ("rain", "dry")


def corrected(
    screenplay: Screenplay, readings: Mapping[int, str], people: Mapping[str, str], sets: Mapping[int, str]
) -> Screenplay:
    """By a direction's number, a person's name and a scene's number. Empty words take a correction back."""
    was, found = screenplay.corrections, screenplay.breakdown
    names = {name_key(each.name): each.name for each in found.people}
    for number in (each for each in readings if each not in found.keys):
        raise BadInput(f"There is no direction {number}: this script has {len(found.keys)}.")
    for number in (each for each in sets if each not in [sheet.number for sheet in found.scenes]):
        numbers = ", ".join(str(each.number) for each in found.scenes[:20])
        raise BadInput(f"There is no scene {number} here. It has {numbers}.")
    for name, words in people.items():
        if name_key(name) not in names:
            raise BadInput(unknown("character", name, names.values()))
        if words.strip() and not (has_look(words) or says_how_one_looks(words)):
            raise BadInput(
                f"“{words[:60]}” is no look, and gives no sex, age or clothes. "
                "Try “a woman of 55 in a red coat”."
            )
    corrections = Corrections(
        _merged(was.readings, {found.keys[number]: words for number, words in readings.items()}),
        _merged(was.people, {names[name_key(name)]: words for name, words in people.items()}),
        _merged(was.sets, {found.heading_keys[number]: _place(words) for number, words in sets.items()}),
    )
    new = replace(screenplay, corrections=corrections)
    for each in new.breakdown.readings:
        if readings.get(each.number, "").strip() and each.undone:
            raise BadInput(
                f"Direction {each.number} can't be read that way: {'; '.join(each.undone)}. "
                "Write who does what, as in “Nora picks up the letter; Nora sits down”, or “nothing”."
            )
    return new


def _merged(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    typed = {name: limited(words, "A correction", MAX_LINE, may_be_empty=True) for name, words in new.items()}
    return {name: words for name, words in {**old, **typed}.items() if words}


def _place(words: str) -> str:
    """As `Corrections.sets` has it, from such as "living room, night"."""
    conditions = rf"\b({'|'.join((*TIMES, *WEATHERS))})\b"
    name = key(words) if key(words) in set_files() else key(re.sub(rf"{conditions}|,", " ", words.lower()))
    if name and name not in set_files():
        raise BadInput(unknown("set", name, set_files()))
    return ",".join(filter(None, (name, *re.findall(conditions, words.lower() * (name != key(words))))))
