"""The answers among which the language model may choose: our acts, with the names that a question has."""

from collections.abc import Iterator
from itertools import product

from core.models.messages.requests import Unread
from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.frames import frame_for
from core.scene.breakdown.idioms import idiom_in
from core.scene.breakdown.mentions import stripped
from core.scene.breakdown.people import SEX_WORDS
from core.scene.breakdown.sheet import NOTHING, Question

_NOT_OFFERED = ("slump", "open_mouth", "blink", "afraid", "close_eyes", "put_floor", "wait")


def put_to_the_model(question: Question) -> Unread:
    if not question.clause:
        return Unread(question.sentence, question.who, "", tuple(SEX_WORDS))
    return Unread(
        question.sentence, question.who, question.clause, (NOTHING, *dict.fromkeys(_phrases(question)))
    )


def _phrases(question: Question) -> Iterator[str]:
    """An act is offered with a thing only if that phrase is read back as the same act."""
    things = [f"the {each}" for each in question.things]
    for name, act in ACTS.items():
        if name in _NOT_OFFERED or act.needs("part"):
            continue
        for thing, place in product(*(things if act.needs(each) else [""] for each in ("thing", "place"))):
            if not thing or (
                thing != place and _is_read_as(act.english(thing=thing, place=place, who="@0"), name)
            ):
                people = question.others if act.needs("who") else [""]
                yield from (act.english(thing=thing, place=place, who=who) for who in people)


def _is_read_as(phrase: str, act: str) -> bool:
    said = stripped(phrase.split())
    idiom, fit = idiom_in(said.words), frame_for(said)
    is_an_idiom = idiom is not None and idiom.act == act and any(each[0] == "#" for each in idiom.words)
    return is_an_idiom or (fit is not None and fit.acts == (act,) and not fit.is_a_stand_in)
