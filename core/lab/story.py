"""Generated sentences: up to four actions, in turn or at once, each with its asks and its sketch."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from string import Template

from core.lab.clauses import SIDES, Clause, clause
from core.lab.example import Example
from core.lab.patterns import Meaning, Tense, draw, inflected, phrasings
from core.lab.quantities import SLOTS
from core.lab.teacher import DOWN, POSED, asks_of, sketch_of

ACTIONS = {1: 30, 2: 36, 3: 21, 4: 13}
"""How many actions a sentence has, and how often."""
KINDS: Mapping[str, float] = {
    **{"walk": 11, "run": 5, "turn": 8, "jump": 4.5, "gesture": 36, "face": 8, "idle": 2},
    **{"look": 4.5, "point": 3.5, "reach": 2, "hand": 2, **dict.fromkeys(DOWN, 2.2)},
    **{"arm": 5, "touch": 3.5, "head": 2.5, "trunk": 2.5, "shoulders": 0.5},
}
PARTS = {"arm": 8, "touch": 3, "head": 4, "trunk": 4, "shoulders": 0.7, "hand": 0.7, "look": 0.7, "face": 0.5}
LAYERS = {"gesture": 7, "face": 3, "look": 2, "arm": 2, "point": 1, "touch": 0.7, "head": 0.7, "hand": 0.5}
"""What is done during something else."""
POSE_SHARE, AT_ONCE_SHARE = 0.17, 0.2
_PRONOUNS = {
    "he": {"he": "he", "his": "his", "him": "him", "self": "himself"},
    "she": {"he": "she", "his": "her", "him": "her", "self": "herself"},
    "they": {"he": "they", "his": "their", "him": "them", "self": "themselves"},
    "you": {"he": "you", "his": "your", "him": "you", "self": "yourself"},
}
_ON_FOOT = ("walk", "run", "turn", "jump", "trunk", "reach")

Wording = Callable[[Tense], str]


@dataclass
class _Story:
    """The actions so far, and what they allow next."""

    chance: Random
    meanings: list[Meaning] = field(default_factory=list)
    posture: str = "stand"

    def say(self, name: str, meaning: Meaning | None = None) -> str:
        return draw(phrasings()["sentence"][name], self.chance, {} if meaning is None else meaning, SLOTS)

    def allows(self, new: Clause) -> bool:
        done = {each["do"] for each in self.meanings}
        if new.meaning.get("way") == "home":
            return bool(done & {"walk", "run"}) and all(each.get("way") != "home" for each in self.meanings)
        if "at" in new.meaning and done & {"walk", "run", "turn", "jump"}:
            return False
        return new.do != self.posture and (self.posture == "stand" or new.do not in _ON_FOOT)

    def add(self, new: Clause, together: bool = False) -> Wording:
        self.meanings.append({**new.meaning, "together": together})
        if new.do in (*DOWN, "stand"):
            self.posture = "stand" if "stay" in new.meaning or "times" in new.meaning else new.do
        return lambda tense: inflected(new.words, tense)

    def pick(
        self, kinds: Mapping[str, float], beside: Sequence[Clause] = (), table: str = "", plain: bool = False
    ) -> Clause | None:
        """None if nothing is found that can be done now, and together with those `beside` it."""
        known = [each for each in kinds if not table or each in phrasings()[table]]
        for do in self.chance.choices(known, [kinds[each] for each in known], k=30):
            new = clause(self.chance, do, table, plain or bool(beside))
            if self.allows(new) and not any(new.parts & each.parts for each in beside):
                return new
        return None


def sentence(chance: Random) -> Example:
    story, groups = _Story(chance), list[Wording]()
    count = chance.choices(list(ACTIONS), list(ACTIONS.values()))[0]
    while (left := count - len(story.meanings)) > 0:
        kind = chance.random() if left > 1 and story.posture != "lie" else 1
        make = _pose if kind < POSE_SHARE else _at_once if kind < POSE_SHARE + AT_ONCE_SHARE else _single
        groups.append(make(story, left))
    return Example(_written(story, groups), sketch_of(story.meanings), asks_of(story.meanings))


def _single(story: _Story, left: int) -> Wording:
    chance, last = story.chance, story.meanings[-1] if story.meanings else {"do": ""}
    if story.posture != "stand" and chance.random() < (0.9 if story.posture == "lie" else 0.45):
        return story.add(clause(chance, "stand"))
    if last["do"] == "arm" and "times" not in last and chance.random() < 0.3:
        side, lowers = last.get("side"), clause(chance, "arm", "after")
        limb = {"both": "both arms", None: "the arm"}.get(side) or f"the {SIDES[side or '']} arm"
        words = Template(lowers.words).safe_substitute(it="them" if side == "both" else "it", limb=limb)
        return story.add(Clause(words, {**lowers.meaning, **({"side": side} if side else {})}))
    new = story.pick(KINDS) or clause(chance, "idle")
    return story.add(new)


def _pose(story: _Story, left: int) -> Wording:
    """Two or three parts that are held at once."""
    chance, parts, wordings = story.chance, list[Clause](), list[Wording]()
    verbless_from = chance.choice((0, 1, 9, 9, 9))
    for index in range(min(left, chance.choice((2, 2, 3)))):
        kinds = PARTS if index else {name: PARTS[name] for name in POSED}
        if new := story.pick(kinds, parts, "held" * (index >= verbless_from), plain=True):
            parts.append(new)
            wordings.append(story.add(new, together=index > 0))
        elif not index:
            return _single(story, left)
    opening, last = story.say("pose"), chance.choice((" and ", " and ", " and ", ", ", ", and ", " while "))
    lead_in = chance.choice((" with ", " with ", ", ", ", keeping "))

    def wording(tense: Tense) -> str:
        text = f"{inflected(opening, tense)} " * (not verbless_from) + wordings[0](tense)
        for index, each in enumerate(wordings[1:], 1):
            link = lead_in if index == verbless_from else last if index == len(wordings) - 1 else ", "
            link = " and " if link == " while " and index > verbless_from else link
            text += link + each("doing" if link == " while " else tense)
        return text

    return wording


def _at_once(story: _Story, left: int) -> Wording:
    chance = story.chance
    lead = story.pick({"walk": 10, "run": 3, "turn": 1.5, "jump": 0.7, "gesture": 5, "point": 1, "look": 0.7})
    held = chance.random() < 0.2
    layer = lead and story.pick(LAYERS, [lead], "held" * held)
    if not lead or not layer:
        return _single(story, left)
    if held:
        first, second = story.add(lead), story.add(layer, together=True)
        link = chance.choice((" with ", " with ", ", with ", ", "))
        return lambda tense: first(tense) + link + second(tense)
    one, other = (lead, layer) if chance.random() < 0.6 else (layer, lead)
    first, second = story.add(one), story.add(other, together=True)
    during, meanwhile, at_once, throughout = map(story.say, ("while", "meanwhile", "at_once", "throughout"))
    link = chance.choice(("as", "as", "while"))
    forms: list[Wording] = [
        *[lambda tense: first(tense) + during + second("doing")] * 4,
        *[lambda tense: f"{first(tense)} {link} $he {second('did' if tense == 'did' else 'does')}"] * 2,
        lambda tense: first(tense) + meanwhile + second(tense),
        lambda tense: f"{first(tense)} and {second(tense)}{at_once}",
        lambda tense: f"{first(tense)}, {second('doing')}{inflected(throughout, tense)}",
        lambda tense: f"{'while ' * (link == 'as')}{first('doing')}, $who{second(tense)}",
    ]
    return chance.choice(forms)


def _written(story: _Story, groups: list[Wording]) -> str:
    chance = story.chance
    tense: Tense = chance.choices(("does", "do", "did", "doing"), (66, 16, 10, 8))[0]
    person = chance.choice(("he", "she", "they"))
    subject = "" if tense == "do" or chance.random() < 0.3 else f"{story.say(person)} "
    is_named = subject and subject.strip() not in ("he", "she")
    person = "you" if tense == "do" else chance.choice(("he", "she", person)) if person == "they" else person
    subject += "is " * (tense == "doing" and bool(subject))
    again = f"{_PRONOUNS[person]['he']} " if subject and tense != "doing" else ""
    opening = _opening(story, groups, tense)
    text = opening.pop(0)
    text = text.replace("$who", subject) if "$who" in text else subject + text
    for index, group in enumerate(groups[len(groups) - len(opening) :]):
        link = story.say("last" if index and index == len(opening) - 1 and chance.random() < 0.5 else "then")
        is_posed = link.strip(" ,") in ("and", "") and sum(each["do"] in POSED for each in story.meanings) > 1
        link = ", then " if is_posed else link
        renewed = again if link[0] in ".;" or (is_named and chance.random() < 0.1) else ""
        before = index == len(opening) - 1 and chance.random() < 0.1 and "$who" not in opening[index]
        words = opening[index]
        text += (
            f" before {group('doing')}" if before else link + (words if "$who" in words else "$who" + words)
        )
        text = text.replace("$who", renewed)
    text = Template(text).substitute(_PRONOUNS[person])
    text = re.sub(r"\ba (?=[aeio]|8)(?!one)", "an ", " ".join(text.split()).replace(" ,", ","))
    return text[0].upper() + text[1:] + "." if chance.random() < 0.6 else text


def _opening(story: _Story, groups: list[Wording], tense: Tense) -> list[str]:
    """Each group's words. The first two may be told as one, and in either order."""
    words = [each(tense) for each in groups]
    chance, is_plain = story.chance, len(groups) > 1 and not any("$who" in each for each in words[:2])
    if not is_plain or chance.random() > 0.25:
        return words
    first, second, past = groups[0]("doing"), groups[1]("doing"), groups[0]("did")
    then = chance.choice((", then ", " and then ", ", and after that ", ", next "))
    forms = (
        *[f"after {first}, $who{words[1]}"] * 3,
        *[f"having {past}, $who{words[1]}"] * past.split()[0].endswith("ed"),
        f"once $he {groups[0]('did' if tense == 'did' else 'does')}, $who{words[1]}",
        *[f"{story.say('first')}$who{words[0]}{then}{words[1]}"] * 2,
        f"{words[0]} first, then {words[1]}",
        f"before {second}, $who{words[0]}",
        *[f"{words[1]} after {first}", f"{words[1]}, but first {words[0]}"] * (len(groups) == 2),
    )
    return [chance.choice(forms), *words[2:]]
