"""Picks the actions of a generated sentence, in groups that happen at the same time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from string import Template

from core.lab.animator.data.clauses import SIDES, Clause, clause
from core.lab.animator.data.labels import DOWN, POSED
from core.lab.animator.data.patterns import Meaning, Tense, draw, inflected, phrasings
from core.lab.animator.data.quantities import SLOTS

KINDS: Mapping[str, float] = {
    **{"walk": 12, "run": 5, "turn": 9, "jump": 4.5, "gesture": 34, "face": 8, "idle": 2},
    **{"look": 4.5, "point": 3.5, "reach": 2, "hand": 2, **dict.fromkeys(DOWN, 2.2)},
    **{"arm": 5, "touch": 3.5, "head": 2.5, "trunk": 2.5, "shoulders": 0.5},
}
PARTS = {"arm": 8, "touch": 4, "head": 4, "trunk": 4, "shoulders": 0.7, "hand": 1.6, "look": 1, "face": 2}
LEADS = {"walk": 10, "run": 3, "turn": 1.5, "jump": 0.7, "gesture": 6, "point": 1.5, "look": 1, "crouch": 0.5}
LAYERS = {"gesture": 7, "face": 4, "look": 2, "arm": 2, "point": 1, "touch": 0.7, "head": 0.7, "hand": 0.5}
"""What is done during a lead."""
POSE_SHARE, AT_ONCE_SHARE, ALONE_SHARE = 0.18, 0.25, 0.1
WHO, NOBODY = "$who", "$nobody"
"""Where a wording's subject goes, if not at its start; and the mark of one that needs none."""
_ON_FOOT = ("walk", "run", "turn", "jump", "trunk", "reach")

Wording = Callable[[Tense], str]


@dataclass
class Story:
    """The actions so far, and what they allow next."""

    chance: Random
    tense: Tense
    meanings: list[Meaning] = field(default_factory=list)
    posture: str = "stand"

    def say(self, name: str) -> str:
        return inflected(self.draw(name), self.tense)

    def draw(self, name: str) -> str:
        return draw(phrasings()["sentence"][name], self.chance, {}, SLOTS)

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


def next_group(story: Story, left: int) -> Wording:
    """One action, or up to `left` that are done at once."""
    kind = story.chance.random() if left > 1 and story.posture != "lie" else 1
    make = _pose if kind < POSE_SHARE else _at_once if kind < POSE_SHARE + AT_ONCE_SHARE else _single
    return make(story, left)


def _single(story: Story, left: int) -> Wording:
    chance, last = story.chance, story.meanings[-1] if story.meanings else {"do": ""}
    if story.posture != "stand" and chance.random() < (0.9 if story.posture == "lie" else 0.45):
        return story.add(clause(chance, "stand"))
    if last["do"] == "arm" and "times" not in last and chance.random() < 0.3:
        side, lowers = last.get("side"), clause(chance, "arm", "after")
        limb = {"both": "both arms", None: "the arm"}.get(side) or f"the {SIDES[side or '']} arm"
        words = Template(lowers.words).safe_substitute(it="them" if side == "both" else "it", limb=limb)
        return story.add(Clause(words, {**lowers.meaning, **({"side": side} if side else {})}))
    units = [
        unit
        for each in story.meanings
        if each["do"] == "walk"
        for unit in ("steps", "metres")
        if unit in each
    ]
    if units and last["do"] == "turn" and chance.random() < 0.4:
        more = clause(chance, units[-1], "after")
        return story.add(Clause(more.words, {**more.meaning, "do": "walk"}))
    may_be_alone = story.tense in ("does", "did") and chance.random() < ALONE_SHARE
    if may_be_alone and (alone := story.pick({**KINDS, "gesture": 2}, table="alone")):
        return story.add(Clause(NOBODY + alone.words, alone.meaning))
    return story.add(story.pick(KINDS) or clause(chance, "idle"))


def _pose(story: Story, left: int) -> Wording:
    """Two or three parts that are held at once."""
    chance, parts, wordings = story.chance, list[Clause](), list[Wording]()
    verbless_from = chance.choice((0, 0, 1, 1, 9, 9, 9))
    for index in range(min(left, chance.choice((2, 2, 3)))):
        kinds = PARTS if index else {name: PARTS[name] for name in POSED}
        new = story.pick(kinds, parts, "held" * (index >= verbless_from), plain=True)
        side = parts[-1].meaning.get("side") if parts and parts[-1].do == "arm" else None
        if side and index >= verbless_from and chance.random() < 0.25:
            shaped = clause(chance, "hand", "after")
            new = Clause(shaped.words, {**shaped.meaning, "side": side})
        if new:
            parts.append(new)
            wordings.append(story.add(new, together=index > 0))
        elif not index:
            return _single(story, left)
    is_bare = not verbless_from and len(story.meanings) == len(parts) and chance.random() < 0.6
    opening = "" if verbless_from else NOBODY if is_bare else f"{story.draw('pose')} "
    last = chance.choice((" and ", " and ", " and ", ", ", ", ", ", and ", " while "))
    lead_in = chance.choice((" with ", " with ", ", ", ", ", ", ", ", keeping "))

    def wording(tense: Tense) -> str:
        text = inflected(opening, tense) + wordings[0](tense)
        for index, each in enumerate(wordings[1:], 1):
            link = lead_in if index == verbless_from else last if index == len(wordings) - 1 else ", "
            link = " and " if link == " while " and index > verbless_from else link
            text += link + each("doing" if link == " while " else tense)
        return text

    return wording


def _at_once(story: Story, left: int) -> Wording:
    chance = story.chance
    form = chance.choices(("", "held", "noun"), (62, 25, 13))[0]
    lead = story.pick(LEADS, table="noun" * (form == "noun"))
    layer = lead and story.pick(LAYERS, [lead], "held" * (form == "held"))
    if not lead or not layer:
        return _single(story, left)
    if form == "noun":
        first, second, link = story.add(layer), story.add(lead, together=True), story.say("during")
        return lambda tense: first(tense) + link + second(tense)
    if form == "held":
        first, second = story.add(lead), story.add(layer, together=True)
        link = chance.choice((" with ", " with ", ", with ", ", ", ", "))
        return lambda tense: first(tense) + link + second(tense)
    one, other = (lead, layer) if chance.random() < 0.65 else (layer, lead)
    first, second = story.add(one), story.add(other, together=True)
    during, meanwhile, at_once, throughout = map(story.say, ("while", "meanwhile", "at_once", "throughout"))
    link, pause = chance.choice(("as", "as", "while")), chance.choice((" ", ", "))
    forms: list[Wording] = [
        *[lambda tense: first(tense) + during + second("doing")] * 3,
        *[lambda tense: f"{first(tense)} {link} $he {second('did' if tense == 'did' else 'does')}"] * 2,
        lambda tense: first(tense) + meanwhile + second(tense),
        *[lambda tense: f"{first(tense)} and {second(tense)}{at_once}"] * 2,
        *[lambda tense: f"{first(tense)}, {second('doing')}{throughout}"] * 2,
        # After another participle, a bare one would read as the next action.
        *[lambda tense: first(tense) + (during if tense == "doing" else pause) + second("doing")] * 2,
        lambda tense: f"{'while ' * (link == 'as')}{first('doing')}, {WHO}{second(tense)}",
    ]
    return chance.choice(forms)
