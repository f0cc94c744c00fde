"""Reads a direction that is typed during a scene, or for a lone figure, as a script's is read."""

from collections.abc import Mapping, Sequence

from core.models.messages.requests import Answer
from core.scene.breakdown.clauses import clauses_of
from core.scene.breakdown.company import Company
from core.scene.breakdown.page import Page
from core.scene.breakdown.people import Names, short_names
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.reader import Reader
from core.scene.breakdown.sheet import BLOCK, Person, Prop, Question, Reading
from core.scene.breakdown.weighing import weighed
from core.scene.script.sentences import sentences
from core.scene.staging.stage import pronoun_of
from core.world.world import World

FIGURE = "Someone"
"""What a lone figure is called."""


def read_live(
    text: str, world: World, answers: Mapping[str, Answer], mover: str | None = None, last: str | None = None
) -> tuple[list[Reading], Sequence[Question]]:
    """A reading for each sentence. They are about the `mover`, if there is one. `last` moved last.

    Someone is waiting, so the model is asked only where the rules fail or guess.
    """
    ids, people = list(world.people), list[Person]()
    for each in world.people.values():
        look, name = each.body.look, each.name or FIGURE
        people.append(
            Person(
                name,
                pronoun_of(look) if each.name else None,
                look.age_years,
                aliases=tuple(short_names(name)),
            )
        )
    company = Company(people, range(len(people)))
    is_outdoors = world.set.room is None and bool(world.set.things)
    reader = Reader(Names(people), company, Properties(_props(world)), is_outdoors)
    reader.presence.goes_on({number: each.present for number, each in enumerate(world.people.values())})
    for who in filter(world.people.__contains__, (last, mover)):
        company.leads(ids.index(who or ""))
    speaker = None if mover is None else people[ids.index(mover)].name
    blanks = [Reading(number, 1, each, speaker) for number, each in enumerate(sentences(text), 1)]
    second, page = reader.copy() if answers else None, Page("", people)
    readings = [reader.by_rules(each) for each in blanks]
    asked = [page.asks(each, f"{each.number} {each.text}") for each in readings]
    if second:
        given = (answers.get(each.key) if each else None for each in asked)
        readings = [weighed(second, blank, answer) for blank, answer in zip(blanks, given, strict=True)]
    return readings, [each for each in asked if each and each.is_open and each.key not in answers]


def in_plain_words(text: str, readings: Sequence[Reading], name: str) -> str | None:
    """The same actions in the planner's own words, if every clause was read as something that they do."""
    deeds = [deed for each in readings for deed in each.deeds]
    clauses = [each for sentence in sentences(text) for each in clauses_of(sentence, True) if each.words]
    is_sure = all(not each.undone and (each.by == "model" or not each.doubts) for each in readings)
    if (
        not is_sure
        or len(deeds) < max(len(clauses), 1)
        or any((each.who, each.role) != (name, "acted") for each in deeds)
    ):
        return None
    links = ["", *(" and meanwhile " if each.meanwhile else ", then " for each in deeds[1:])]
    return "".join(link + each.english() for link, each in zip(links, deeds, strict=True))


def _props(world: World) -> list[Prop]:
    held = {
        name: Prop(name, "", each.name, "hand")
        for each in world.people.values()
        for name in each.holding.values()
    }
    held |= {
        name: Prop(name, "", each.name, "pocket") for each in world.people.values() for name in each.pockets
    }
    held |= {
        name: Prop(name, "", each.name, "worn") for each in world.people.values() for name in each.wearing
    }
    props = []
    for thing in world.set.things:
        had = held.get(thing.name, Prop(thing.name, "", None, "lying" if thing.role == "held" else None))
        kind = BLOCK if thing.role == "held" and thing.kind in ("mesh", "wall") else thing.kind
        props.append(Prop(thing.name, kind, had.owner, had.start))
    return props
