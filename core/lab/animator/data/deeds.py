"""Generated sentences about things and other people, and sentences that deny an action."""

import re
from collections.abc import Mapping
from random import Random
from string import Template
from typing import Any

from core.lab.animator.data.action_groups import WHO, Story, Wording
from core.lab.animator.data.clauses import Clause
from core.lab.animator.data.example import Example
from core.lab.animator.data.labels import sketch_of
from core.lab.animator.data.patterns import Meaning, Tense, draw, inflected, phrasings
from core.lab.animator.data.quantities import SLOTS
from core.lab.animator.data.sentences import Group, told
from core.program.sketch.lines import as_written
from grammars.shorthand import ADDRESSEE

ACTIONS = {1: 38, 2: 42, 3: 20}
"""How many actions a sentence has, and how often."""
MOVEMENT_KINDS: Mapping[str, float] = {"gesture": 10, "face": 3, "look": 1, "turn": 1, "walk": 1}
MOVEMENT_SHARE, DENIED_SHARE, SAME_THING_SHARE, COLOUR_SHARE, NOTES_SHARE = 0.14, 0.16, 0.3, 0.3, 0.1


def deed_sentence(chance: Random) -> Example:
    """It has no asks: its sketch comes from the phrasings' meanings, and is not performed."""
    is_notes = chance.random() < NOTES_SHARE
    tense: Tense = "do" if is_notes else chance.choices(("does", "do", "did", "doing"), (55, 17, 18, 10))[0]
    story, groups, other = Story(chance, tense), list[Group](), _other(chance)
    for _ in range(chance.choices(list(ACTIONS), list(ACTIONS.values()))[0]):
        last = story.meanings[-1] if story.meanings else {}
        wording = _worded(_clause(story, other, last), story)
        if chance.random() < DENIED_SHARE / (1 + len(groups)):
            wording = _with_a_denial(chance, wording, _clause(story, other, {}), story.meanings[-1])
        groups.append(Group(wording, False, False))
    return Example(told(story, groups, is_notes), sketch_of(story.meanings))


def person_s_name(chance: Random) -> str:
    return draw(_table("people")["name"], chance, {}, SLOTS)


def _table(name: str) -> Mapping[str, Any]:
    return phrasings()["deeds"][name]


def _other(chance: Random) -> dict[str, str]:
    """The words for the other person, and what the sketch calls them."""
    if chance.random() < 0.55:
        name = person_s_name(chance)
        return {"whom": name, "whose": f"{name}'s", "id": as_written(name)}
    whom, whose = chance.choice((("her", "her"), ("her", "her"), ("him", "his")))
    return {"whom": whom, "whose": whose, "id": ADDRESSEE}


def _worded(new: Clause, story: Story) -> Wording:
    story.meanings.append(new.meaning)
    return lambda tense: inflected(new.words, tense)


def _clause(story: Story, other: Mapping[str, str], last: Meaning) -> Clause:
    chance = story.chance
    if chance.random() < MOVEMENT_SHARE and (movement := story.pick(MOVEMENT_KINDS)):
        return movement
    verbs = _table("verbs")
    # What is done next is often done with the same thing, which is then "it".
    same = [name for name, row in verbs.items() if last.get("target") in _kinds(row) and name != last["do"]]
    is_same = bool(same) and chance.random() < SAME_THING_SHARE
    name = chance.choice(same if is_same else list(verbs))
    row, (do, _, way) = verbs[name], name.partition(" ")
    meaning: Meaning = {"do": do, **({"way": way} if way else {})}
    patterns = [each for each in row["says"] if "$thing" in each or not is_same]
    words = draw(chance.choice(patterns), chance, meaning, SLOTS)
    if "$thing" in words:
        meaning.setdefault("target", last["target"] if is_same else chance.choice(_kinds(row)))
        kind = meaning["target"]
        is_it = is_same and kind == last["target"]
        words = _with_thing(
            chance, words, ("them" if kind == "keys" else "it") if is_it else _noun(chance, kind)
        )
    if "$vessel" in words:
        meaning["into"] = chance.choice(("cup", "mug", "glass", "glass"))
        words = words.replace("$vessel", _noun(chance, meaning["into"]))
    if re.search(r"\$who(m|se)", words) and "person" in row:
        meaning[row["person"]] = other["id"]
    if chance.random() < COLOUR_SHARE:
        manner = draw(_table("people")["manner"], chance, {}, SLOTS)
        words = (
            f"{manner} {words}" if manner.endswith("ly") and chance.random() < 0.5 else f"{words} {manner}"
        )
    return Clause(Template(words).safe_substitute(other), meaning)


def _kinds(row: Mapping[str, Any]) -> list[str]:
    return row.get("kinds", "").split()


def _noun(chance: Random, kind: str) -> str:
    noun = draw(_table("nouns")[kind], chance, {}, SLOTS)
    return f"{draw(_table('people')['which'], chance, {}, SLOTS)} {noun}"


def _with_thing(chance: Random, words: str, thing: str) -> str:
    """A particle that is marked with ^ follows a pronoun, and may follow a noun."""
    is_after = thing in ("it", "them") or chance.random() < 0.4
    return re.sub(r"\^(\w+) \$thing", r"$thing \1" if is_after else r"\1 $thing", words).replace(
        "$thing", thing
    )


def _with_a_denial(chance: Random, done: Wording, denied: Clause, meaning: Meaning) -> Wording:
    if denied.do == meaning["do"]:
        return done
    pattern = draw(_table("people")["denial"], chance, {}, SLOTS)

    def wording(tense: Tense) -> str:
        does_not = {"does": "doesn't", "did": "didn't", "do": "don't", "doing": "not"}[tense]
        forms = {each: inflected(denied.words, each) for each in ("do", "doing")}
        bare = forms["doing" if tense == "doing" else "do"]
        # With its own place for the subject, it is never put after "before" or "having".
        return WHO + Template(inflected(pattern, tense)).safe_substitute(
            forms, done=done(tense), denied=inflected(denied.words, tense), does_not=f"{does_not} {bare}"
        )

    return wording
