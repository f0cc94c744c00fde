"""Samples the clause for one action: its wording, with verbs not yet inflected, and its meaning."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from random import Random
from string import Template

from core.lab.animator.data.labels import DOWN, POSED
from core.lab.animator.data.patterns import Meaning, draw, phrasings
from core.lab.animator.data.quantities import SLOTS
from grammars.vocabulary import GESTURES

SIDES = {"L": "left", "R": "right"}
MANNERS: Mapping[str, tuple[float, Collection[str]]] = {
    "hand": (0.4, ("gesture", "point", "reach")),
    "times": (0.16, ("gesture", "jump", "face", "arm")),
    "seconds": (0.1, (*DOWN, *POSED, "look", "point", "face", "gesture")),
    "pace": (0.12, ("walk", "run", "turn", "gesture", "arm", "head", "trunk")),
    "amount": (0.06, ("face",)),
}
"""How often each is said, and of what."""
ASIDE, REASON = 0.07, 0.08
"""How often words are added that change nothing."""
_CLASHES = {
    "hand": ("side",),
    "times": ("times",),
    "seconds": ("seconds", "times", "stay", "brief"),
    "pace": ("pace", "speed", "mood", "seconds"),
    "amount": ("amount", "brief"),
}


@dataclass(frozen=True)
class Clause:
    words: str
    meaning: Meaning

    @property
    def do(self) -> str:
        return self.meaning["do"]

    @property
    def parts(self) -> set[str]:
        """What it needs of the body, so that nothing else asks for that at the same time."""
        side = self.meaning.get("side")
        arms = (
            {"L", "R"}
            if side == "both" or (side is None and self.do in ("point", "reach"))
            else {side or "R"}
        )
        if self.do == "gesture":
            return {"none": {"head", "trunk"}, "one": arms}.get(
                GESTURES[self.meaning["way"]]["arms"], {*SIDES}
            )
        if self.do in ("arm", "touch", "point", "reach", "hand"):
            return arms | ({"trunk"} if "knee" in self.meaning.get("way", "") else set())
        return {{"look": "head"}.get(self.do, self.do)}


def clause(chance: Random, do: str, table: str = "", plain: bool = False) -> Clause:
    """`table` names a form of wording: "held", "noun", "alone" or "after". The phrasings explain each."""
    ways = (phrasings()[table] if table else phrasings())[do]
    keys = list(ways)
    # A bare key holds all the ordinary wordings, and a side stands for two ways.
    key = chance.choices(
        keys, [{"": 5}.get(each, 1 + ("$lr" in each) + 2 * (do == "arm" and "up" in each)) for each in keys]
    )[0]
    meaning: Meaning = {"do": do, **dict([key.split("=")] if key else [])}
    words = draw(chance.choice(ways[key]), chance, meaning, SLOTS)
    if not table:
        words = _with_manner(chance, words, meaning, plain)
    names: Meaning = {name: meaning[name] for name in ("lr", "own") if name in meaning}
    if "way" in meaning:
        meaning["way"] = Template(meaning["way"]).substitute(names)
    return Clause(words.replace("$side", SIDES.get(meaning.get("side", ""), "")), meaning)


def _with_manner(chance: Random, words: str, meaning: Meaning, plain: bool) -> str:
    manner, do = phrasings()["manner"], meaning["do"]
    for name, (share, kinds) in MANNERS.items():
        if (plain and name != "hand") or do not in kinds or chance.random() > share:
            continue
        if _suits(name, words, meaning):
            added = draw(manner[name], chance, meaning, SLOTS)
            leads = added.endswith("ly") and chance.random() < 0.5
            words = f"{added} {words}" if leads else f"{words} {added}"
    if do not in ("walk", "run") and chance.random() < ASIDE:
        words = chance.choice(("{0} {1}", "{1} {0}")).format(draw(manner["aside"], chance, {}, SLOTS), words)
    return f"{words} {draw(manner['reason'], chance, {}, SLOTS)}" if chance.random() < REASON else words


def _suits(manner: str, words: str, meaning: Meaning) -> bool:
    gesture = GESTURES[meaning["way"]] if meaning["do"] == "gesture" else None
    if any(name in meaning for name in _CLASHES[manner]):
        return False
    if manner == "hand":
        return "hand" not in words and (gesture is None or gesture["arms"] == "one")
    if manner == "times" and meaning["do"] == "face":
        return "brief" in meaning
    return manner != "times" or gesture is None or "times" in gesture or meaning["way"] in ("bow", "shrug")
