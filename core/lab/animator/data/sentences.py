"""Generated sentences: up to four actions, in turn or at once, each with its asks and its sketch."""

import re
from dataclasses import dataclass
from random import Random
from string import Template

from core.lab.animator.data.action_groups import KINDS, NOBODY, PARTS, WHO, Story, Wording, next_group
from core.lab.animator.data.example import Example
from core.lab.animator.data.labels import POSED, asks_of, sketch_of
from core.lab.animator.data.patterns import Tense

ACTIONS = {1: 22, 2: 38, 3: 25, 4: 15}
"""How many actions a sentence has, and how often."""
NOTES_SHARE, LIST_SHARE, NOUN_SHARE, REQUEST_SHARE = 0.07, 0.2, 0.09, 0.15
_PRONOUNS = {
    "he": {"he": "he", "his": "his", "him": "him", "self": "himself"},
    "she": {"he": "she", "his": "her", "him": "her", "self": "herself"},
    "they": {"he": "they", "his": "their", "him": "them", "self": "themselves"},
    "you": {"he": "you", "his": "your", "him": "you", "self": "yourself"},
}


@dataclass(frozen=True)
class Group:
    wording: Wording
    is_noun: bool
    continues_a_pose: bool
    """After a bare "and" or a comma, it would read as a part of the pose before it."""


def sentence(chance: Random) -> Example:
    is_notes = chance.random() < NOTES_SHARE
    tense: Tense = "do" if is_notes else chance.choices(("does", "do", "did", "doing"), (58, 24, 14, 4))[0]
    story, groups = Story(chance, tense), list[Group]()
    count = chance.choices(list(ACTIONS), list(ACTIONS.values()))[0]
    while (left := count - (done := len(story.meanings))) > 0:
        as_noun = chance.random() < (0.45 if is_notes else NOUN_SHARE * bool(done))
        noun = story.pick(KINDS, table="noun") if as_noun and story.posture != "lie" else None
        wording = story.add(noun) if noun else next_group(story, left)
        joined = {each["do"] for each in story.meanings[done - 1 : done + 1]} if done else set()
        groups.append(Group(wording, bool(noun), joined <= PARTS.keys() and bool(joined & {*POSED})))
    return Example(told(story, groups, is_notes), sketch_of(story.meanings), asks_of(story.meanings))


def told(story: Story, groups: list[Group], is_notes: bool) -> str:
    chance = story.chance
    person = chance.choice(("he", "she", "they"))
    text, person = (_notes(story, groups), "you") if is_notes else _prose(story, groups, person)
    text = Template(text.replace(WHO, "").replace(NOBODY, "")).substitute(_PRONOUNS[person])
    text = re.sub(r"\ba (?=[aeio]|8)(?!one)", "an ", " ".join(text.split()).replace(" ,", ","))
    return text[0].upper() + text[1:] + "." if chance.random() < 0.6 else text


def _notes(story: Story, groups: list[Group]) -> str:
    """A bare list: "gasp, half turn, run 5 m"."""
    link, text = story.say("notes"), story.say("label") if story.chance.random() < 0.3 else ""
    for index, group in enumerate(groups):
        words = group.wording("do")
        text += (" then " if group.continues_a_pose and link == ", " else link) * bool(index)
        text += re.sub(r"^an? ", "", words) if story.chance.random() < 0.6 else words
    return text


def _prose(story: Story, groups: list[Group], person: str) -> tuple[str, str]:
    """With the person that its pronouns are of."""
    chance, tense = story.chance, story.tense
    subject = "" if tense == "do" or chance.random() < 0.2 else f"{story.say(person)} "
    is_named = subject and subject.strip() not in ("he", "she")
    person = chance.choice(("he", "she", person)) if person == "they" else person
    if tense == "do" and chance.random() < REQUEST_SHARE:
        subject = story.say("request")
    elif tense == "do":
        person = "you"
    subject += "is " * (tense == "doing" and bool(subject))
    again = f"{_PRONOUNS[person]['he']} " if subject and tense in ("does", "did") else ""
    text, told = _opening(story, groups)
    text, is_list = _with_subject(text, subject), chance.random() < LIST_SHARE
    was_alone = NOBODY in text
    for index, group in enumerate(groups[told:], told):
        is_last, words = index == len(groups) - 1, group.wording(tense)
        link = _link(story, group, is_last and index > 1, is_list)
        renews = link[0] in ".;" or was_alone or (is_named and chance.random() < 0.1)
        if group.is_noun:
            text += story.say("noun_after") + words
        elif is_last and chance.random() < 0.1 and _is_plain(words):
            text += f" before {group.wording('doing')}"
        else:
            text += link + _with_subject(words, again if renews and chance.random() < 0.8 else "")
        was_alone = NOBODY in words
    return f"({text})" if chance.random() < 0.02 else text, person


def _link(story: Story, group: Group, is_closing: bool, is_list: bool) -> str:
    if is_list:
        link = story.chance.choice((", and ", " and ")) if is_closing else ", "
    else:
        link = story.say("last" if is_closing and story.chance.random() < 0.5 else "then")
    # A participle after a comma is done at the same time.
    is_unclear = group.continues_a_pose or (story.tense == "doing" and link == ", ")
    return ", then " if is_unclear and link.strip(" ,") in ("and", "") else link


def _is_plain(words: str) -> bool:
    return WHO not in words and NOBODY not in words


def _with_subject(words: str, subject: str) -> str:
    return subject + words if _is_plain(words) else words.replace(WHO, subject)


def _opening(story: Story, groups: list[Group]) -> tuple[str, int]:
    """The words of the first group, or of the first two told as one and in either order; and how many."""
    chance, tense = story.chance, story.tense
    words = [each.wording(tense) for each in groups[:2]]
    if len(groups) < 2 or not all(map(_is_plain, words)) or chance.random() > 0.27:
        return words[0], 1
    (one, other), first, past = words, groups[0].wording("doing"), groups[0].wording("did")
    second, are_all = other if groups[1].is_noun else groups[1].wording("doing"), len(groups) == 2
    then = chance.choice((", then ", " and then ", ", and after that ", ", next "))
    forms = [
        f"{chance.choice(('before', 'before', 'prior to', 'ahead of'))} {second}, {WHO}{one}",
        f"{story.say('first')}{WHO}{one}{then}{other}",
        f"{one} first, then {other}",
    ]
    if not groups[1].is_noun:
        once = chance.choice(("once", "once", "as soon as", "after"))
        after = chance.choice((" after ", " after ", ", but only after ", " once done ", " right after "))
        forms += [
            *[f"after {first}, {WHO}{other}"] * 2,
            *[f"having {past}, {WHO}{other}", f"{other}, having first {past}"][: 1 + are_all]
            * past.split()[0].endswith("ed"),
            f"{once} $he {groups[0].wording('did' if tense == 'did' else 'does')}, {WHO}{other}",
            f"{chance.choice(('once', 'when'))} {chance.choice(('done', 'finished'))} {first}, {WHO}{other}",
            *[f"{other}{after}{first}", f"{other}, but first {one}"] * are_all,
        ]
    return chance.choice(forms), 2
