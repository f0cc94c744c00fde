"""Makes a clause's deeds: its acts, with the people and things that each is done with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.program.english.words import LEXICON
from core.scene.breakdown.acts import ACTS, LAYERS, MUTUAL, acts_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import STORES, Mention, Stripped, as_a_prop, stripped
from core.scene.breakdown.predicates import Reckoning
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.referents import Referents
from core.scene.breakdown.sheet import Deed
from core.scene.breakdown.suiting import is_held
from core.scene.breakdown.verbs import verbs_of
from core.scene.breakdown.words import CLASSES, WORDS, verbs_in
from core.scene.staging.stage import JUST_INSIDE

DOOR, _HOOK = Mention("door", "door", "door", "door"), Mention("hook", "coat_stand", "coat_stand", "fixed")
_TABLE = Mention("table", "table", "table", "surface")
_BUTTON = Mention("button", "button", "picture", "fixed")
_HURRIES = frozenset((*verbs_in("{run}"), "barge", "burst", "storm", "leap"))
_PACES = {
    **dict.fromkeys(("slowly", "carefully", "cautiously", "heavily", "stiffly", "gingerly"), "slowly"),
    **dict.fromkeys(("quickly", "abruptly", "briskly", "sharply", "hastily", "hurriedly"), "quickly"),
}
PACED = ("go_to", "approach", "go_over", "enter", "exit", "nod", "shake_head", "walk_away", "pace")
_MOODS = re.compile("|".join(LEXICON["moods"].values()))
_ALONE = {
    "look_at": "look_around",
    "turn_to": "turn_round",
    "turn_away": "turn_aside",
    "sit_beside": "sit",
    "sit_opposite": "sit",
    "slide_to": "slide",
    "throw_to": "throw",
    "take": "pick_up",
    "turn_for": "twist",
    "approach": "cross",
    "go_over": "cross",
    "follow": "exit",
}
"""What is done in place of an act for two, where nobody else is there."""
_AIMED = acts_of("people", "hands_on") | {"lunge_at", "slide_to"}
"""Where the wrong person would change the story."""
_TOGETHER = re.compile(r"(?:exchang|shar|trad|swap|lock|eyes|face|stand|sit|step|mov|come|lean)")
"""Two who do one of these do it to each other."""
_LIES_NEAR = re.compile(r" (?:at|by|beside|before|next|between|in front|on #)")
_POSSESSED = re.compile(
    r"\b(?:with|carry\w*|hold\w*|clutch\w*) (?:\S+ )?#(\d+):(?:held|unknown|fixed|worn)\S+"
    r"|#(\d+):(?:held|worn)\S+ (?:\w+ )?(?:in|under|over|on) (?:\S+ )?(?:hand|arm|shoulder|lap|knee)"
)


class Deeds:
    def __init__(
        self, company: Company, properties: Properties, referents: Referents, is_outdoors: bool
    ) -> None:
        self._company, self._properties, self._referents = company, properties, referents
        self._is_outdoors = is_outdoors

    def of(self, doers: Sequence[int], clause: Clause, found: Reckoning) -> Iterator[Deed | str]:
        """Each act for each doer, or why it can't be done."""
        for act in found.fit.acts or ("",):
            is_mutual = act in MUTUAL and len(doers) == 2 and found.fit.who in (None, *doers)
            can_overlap = (bool(clause.subject) or act in LAYERS) and act == [*found.fit.acts, ""][0]
            for number, doer in enumerate(doers[:1] if is_mutual else doers):
                deed = self._deed(act, doer, doers, clause, found)
                meanwhile = (clause.meanwhile and can_overlap) or number > 0
                yield deed if isinstance(deed, str) else replace(deed, meanwhile=meanwhile)

    def carried(self, deed: Deed, said: Stripped, has_just_appeared: bool) -> None:
        """Whoever comes in "with a bag" has it in hand. Whoever sits "with a letter" has it before them."""
        for each in _POSSESSED.finditer(" ".join(said.words)):
            mention = said.mentions[int(each[1] or each[2])]
            mention = mention if mention.role == "worn" and mention.whose and each[1] else as_a_prop(mention)
            if mention.role not in ("held", "unknown") or not deed.who:
                continue
            is_set_down = deed.act == "sit_at" or _LIES_NEAR.match(each.string, each.end())
            if is_set_down and each[1] and mention.kind and deed.act != "enter":
                name = self._properties.named(mention, None, deed.who)
                self._properties.lies(name, self._properties.at(deed.who), deed.who)
            elif (has_just_appeared or each[2]) and (mention.kind or deed.act == "enter"):
                self._properties.carries(self._properties.named(mention, None, deed.who), deed.who)

    def _deed(
        self, act: str, doer: int, doers: Sequence[int], clause: Clause, found: Reckoning
    ) -> Deed | str:
        if not act:
            return Deed(self._company.name(doer), words=self._referents.in_names(doer, clause.words))
        fit = found.fit
        if act.startswith("they.") and fit.who is not None:
            act, doer, fit = act.removeprefix("they."), fit.who, replace(fit, who=doer)
        act, _, part = act.partition("#")
        fit = replace(fit, part=part or fit.part)
        if act.endswith("@place"):
            act, fit = act.removesuffix("@place"), replace(fit, thing=fit.place, place=None)
        found, other = replace(found, fit=fit), None
        act = self._through_the_door(act, doer, found)
        if act == "turn_to" and len(doers) > 1 and fit.who is None:
            act = "turn_round"
        if "{who}" in ACTS[act].says:
            other = self._other(act, doer, doers, clause, found)
            if other is None and ACTS[act].needs("who") and act not in _ALONE:
                return "nobody else is there"
            if other in self._company.outside and doer not in self._company.outside:
                if act in ("look_at", "point_at", "nod_at") or (act == "turn_to" and fit.who is not None):
                    return Deed(self._company.name(doer), "look_toward", self._referents.named(DOOR, None))
                other = None if act in ("follow", "turn_to") else other
            act = _ALONE.get(act, act) if other is None else act
        thing, place = self._thing(act, doer, found), self._place(act, doer, found)
        if (ACTS[act].needs("thing") and not thing) or (ACTS[act].needs("place") and not place):
            return "it names no thing to do that with"
        if tool := ACTS[act].tool:
            name = self._company.name(doer)
            self._properties.lies(self._properties.implied([tool], name), self._properties.at(name), name)
        if act == "sit_on" and thing and is_held(self._properties.props[thing].kind):
            act, thing = "sit", None
        if thing and thing == place and ACTS[act].needs("place"):
            return "it names one thing for two"
        part = self._part(act, doer, other, fit.part)
        act = "approach" if act == "step_between" and not part else act
        to = None if other is None else self._company.name(other)
        for name in filter(None, (self._company.name(doer), to) * (act == "clink")):
            self._properties.done(Deed(name, "drink", self._properties.implied(ACTS["drink"].kinds, name)))
        return Deed(
            self._company.name(doer), act, thing, place, to, part, _manner(act, clause.words[0], found.said)
        )

    def _through_the_door(self, act: str, doer: int, found: Reckoning) -> str:
        """Whether going in or out is an entrance depends on where the scene is, and who is there."""
        if act not in ("go_in", "go_out"):
            return "enter" if act == "exit" and "come" in verbs_of(found.said.words[0]) else act
        company = self._company
        if doer in company.at_start:
            is_within = act == "go_in" and not self._is_outdoors and found.said.words[1:2] == ("in",)
            is_within &= not any(each.role == "door" for each in found.said.mentions)
            comes_in = doer in company.outside or is_within or (act == "go_in" and doer == company.newcomer)
        else:
            is_first = not company.at_start and doer not in company.speakers and "of" not in found.said.words
            comes_in = not is_first or (act == "go_in") != self._is_outdoors
        return "enter" if comes_in else "exit"

    def _other(
        self, act: str, doer: int, doers: Sequence[int], clause: Clause, found: Reckoning
    ) -> int | None:
        company, partners = self._company, [each for each in doers if each != doer]
        is_mutual = len(doers) == 2 and "them" in stripped(clause.words).words
        is_together = act in MUTUAL or bool(_TOGETHER.match(clause.words[0]))
        rest = [each for each in (company.other(doer), *company.present) if each not in doers]
        # Someone who has yet to appear is not made to be there by a mere turn or look.
        rest = [each for each in rest if each in company.at_start or act not in _ALONE]
        # What is passed "under the table" goes to whoever is there.
        spots = {each.name for each in found.said.mentions}
        rest.sort(key=lambda each: each is None or self._properties.at(company.name(each)) not in spots)
        choices = (*partners * is_mutual, found.fit.who, *partners * is_together, *rest, *partners)
        other = next((each for each in choices if each not in (doer, None)), None)
        if other is not None:
            is_named = any(
                each.startswith(f"@{other}") for each in self._referents.with_roles(doer, clause.words)
            )
            if act.startswith("sit_") and not is_named and other not in company.down:
                other = next((each for each in company.present if each in company.down - {doer}), other)
            pronoun = next((each for each in clause.words if each in ("him", "her", "his")), "")
            if (
                found.fit.who is None
                and not partners
                and (len({*rest}) > 1 or act == "point_at")
                and act in _AIMED
            ):
                company.doubts.append(f"it names nobody to do that to, and {company.name(other)} is taken")
            company.is_done_to(other, by=doer, word="" if is_named or partners else pronoun)
        return other

    def _thing(self, act: str, doer: int, found: Reckoning) -> str | None:
        """The one that the clause names, or else one that the act implies, or else the last one named."""
        name, kinds = self._company.name(doer), ACTS[act].kinds
        if found.fit.thing and "{thing}" in ACTS[act].says:
            return self._referents.named(found.fit.thing, doer, act)
        if again := self._properties.last_used(name, act):
            return again
        if kinds:
            known = len(self._properties.props)
            implied = self._properties.implied(kinds, name)
            if act in ("peel", "chop", "iron", "stir") and len(self._properties.props) > known:
                self._company.doubts.append(f"it names no thing, and the {implied} is used")
            return implied
        if not ACTS[act].needs("thing"):
            return None
        things = [each for each in self._referents.it(doer) if each.role not in ("worn", "spot", "body")]
        things.sort(key=lambda each: act in ("wipe", "scrub") and each.noun in CLASSES["cloth"])
        stores = [each for each in things if each.kind in STORES and act in ("open", "close", "rummage")]
        near = next(
            iter(stores if act == "rummage" else stores or things), _BUTTON if act == "press" else None
        )
        if act == "head_down":
            return self._properties.at(name) or self._referents.named(_TABLE, doer)
        if near and (near != next(iter(things), near) or act not in ("open", "close", "rummage", "pick_up")):
            self._company.doubts.append(f"it names no thing, and the {near.name.replace('_', ' ')} is used")
        return self._referents.named(near, doer, act) if near else self._properties.at(name)

    def _place(self, act: str, doer: int, found: Reckoning) -> str | None:
        """The act's second thing. An act that has none keeps the furniture at which it is done."""
        if found.fit.place:
            return self._referents.named(found.fit.place, doer, "look_toward" if act == "aim_toward" else "")
        if act == "pour":
            named = next((each for each in found.said.mentions if each.kind == "bottle"), None)
            return (
                self._referents.named(named, doer)
                if named
                else self._properties.implied(["bottle"], self._company.name(doer))
            )
        if act == "hang":
            return self._referents.named(_HOOK, doer)
        words, own = found.said.words, found.fit.thing and found.fit.thing.noun
        named_here = (found.said.mentions[int(each[1:].split(":")[0])] for each in words if each[0] == "#")
        furniture = [
            each for each in named_here if each.role in ("surface", "seat", "fixed") and each.noun != own
        ]
        is_wanted = furniture and "{place}" not in ACTS[act].says and act not in ("enter", "exit")
        return self._referents.named(furniture[-1], doer) if is_wanted else None

    def _part(self, act: str, doer: int, other: int | None, part: str) -> str:
        if "{part}" not in ACTS[act].says:
            return ""
        if act == "step_between":
            return next(
                (self._company.name(each) for each in self._company.present if each not in (doer, other)), ""
            )
        if act == "adjust":
            return part if part in WORDS["garments"] else "clothes"
        if other is not None:
            near = WORDS["their_parts"].get(part, part if part in WORDS["parts"] else "shoulder")
            self._company.doubts += [f"the hand goes to the {near}"] * (
                part not in (near, "", "wrist", "face")
            )
            return near
        return {"hand": "hands"}.get(part, part if part in WORDS["parts"] else "chest")


def _manner(act: str, verb: str, said: Stripped) -> str:
    if act not in PACED:
        return ""
    if act == "enter" and said.words[1:3] == ("in", "inside"):
        return JUST_INSIDE
    pace = next((_PACES[each] for each in said.adverbs if each in _PACES), "")
    mood = next((each for each in said.adverbs if _MOODS.fullmatch(each)), "")
    return pace or mood or "quickly" * bool(_HURRIES & {*verbs_of(verb)})
