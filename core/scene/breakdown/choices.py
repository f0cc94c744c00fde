"""The answers among which the language model may choose: our acts, with the names that a question has."""

from collections.abc import Iterator
from itertools import product

from core.models.messages.requests import Unread
from core.scene.breakdown.acts import ACTS, match
from core.scene.breakdown.mentions import stripped
from core.scene.breakdown.people import SEX_WORDS
from core.scene.breakdown.sheet import NOTHING, Question

_NOT_OFFERED = (
    "hold",
    "stand_at",
    "slump",
    "open_mouth",
    "blink",
    "afraid",
    "close_eyes",
    "put_floor",
    "cross",
)


def put_to_the_model(question: Question) -> Unread:
    if not question.clause:
        return Unread(question.sentence, question.who, "", tuple(SEX_WORDS))
    return Unread(
        question.sentence, question.who, question.clause, (NOTHING, *dict.fromkeys(_phrases(question)))
    )


def _phrases(question: Question) -> Iterator[str]:
    """An act is offered with a thing only if `acts.toml` reads that phrase back."""
    things = [f"the {each}" for each in question.things]
    for name, act in ACTS.items():
        if act.is_nearest or not act.says or name in _NOT_OFFERED:
            continue
        blanks = [things if f"{{{each}}}" in act.says else [""] for each in ("thing", "place")]
        for thing, place in product(*blanks):
            words = act.says.format(thing=thing, place=place, who="@0").split()
            if not thing or (
                (found := match(stripped(words).words))
                and not found.is_a_last_resort
                and any(each[0] == "#" for each in found.words)
            ):
                people = question.others if "{who}" in act.says else [""]
                yield from (act.says.format(thing=thing, place=place, who=who) for who in people)
