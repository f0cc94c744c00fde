"""The verbs for using things. Each fetches its thing first, from a table, a pocket or someone's hand."""

from collections.abc import Mapping
from dataclasses import replace

from grammars.vocabulary.body import SIDES
from grammars.vocabulary.rows import Action, Arg, Condition, Need, Verb

_THING = Arg("name", names="thing", also=("thing", "what", "name"))
_TARGET = {"target": _THING}
_TIMES = {**_TARGET, "times": Arg("integer", 1, 8, default=1)}
_TO = {**_TARGET, "to": Arg("name", names="person", also=("at", "on"))}
_SIDE = Arg("choice", choices=SIDES)
_RARE = 0.002


def _verb(
    name: str,
    about: str,
    example: str,
    args: Mapping[str, Arg],
    english: str,
    weight: float,
    cues: tuple[str, ...] = (),
    *,
    when: Condition = "usable",
    goes_on: bool = False,
    needs: tuple[Need, ...] = ("thing",),
) -> dict[str, Verb]:
    verb = Verb(
        about,
        ("legs", "trunk", "arms", "head"),
        example,
        args,
        needs,
        seconds=4.0 if goes_on else 2.5,
        one_speed=True,
        goes_on=goes_on,
        actions={name: Action(english, weight, ("errand", "hands"), when=when, cues=cues)},
    )
    return {name: verb}


def _directed(about: str, example: str) -> Verb:
    """One that no speaker chooses."""
    return Verb(about, ("legs", "trunk", "arms"), example, _TARGET, ("thing",), seconds=2.5, one_speed=True)


THING_VERBS: Mapping[str, Verb] = {
    **_verb(
        "drink",
        "Drinks from a cup, a mug, a glass or a bottle.",
        "drink target=cup",
        _TIMES,
        "drinks from {thing}",
        1.5,
        ("cheers", "thirsty", "coffee", "tea", "drink"),
        goes_on=True,
    ),
    **_verb(
        "eat",
        "Eats from a plate with the fingers, or bites an apple.",
        "eat target=plate",
        _TIMES,
        "eats from {thing}",
        0.8,
        ("hungry", "eat", "delicious"),
        goes_on=True,
    ),
    **_verb(
        "smoke",
        "Draws on a cigarette.",
        "smoke target=cigarette",
        _TIMES,
        "smokes {thing}",
        0.8,
        ("smoke",),
        goes_on=True,
    ),
    **_verb(
        "read",
        "Reads a letter, an envelope, a book or a phone.",
        "read target=letter",
        _TARGET,
        "reads {thing}",
        0.5,
        ("read", "says", "wrote"),
        goes_on=True,
    ),
    **_verb(
        "write",
        "Writes with a pen on a letter or an envelope. Either can be the target.",
        "write target=pen\nput_down target=pen\nread target=letter",
        _TARGET,
        "writes with {thing}",
        0.15,
        ("write", "sign", "note"),
        goes_on=True,
    ),
    **_verb(
        "phone",
        "Holds a phone to the ear.",
        "phone target=phone",
        _TARGET,
        "makes a call on {thing}",
        0.1,
        ("call", "ring"),
        goes_on=True,
    ),
    **_verb(
        "play",
        "Strums a guitar.",
        "play target=guitar",
        _TARGET,
        "plays {thing}",
        0.3,
        ("play", "song", "music"),
        goes_on=True,
    ),
    **_verb(
        "pour",
        "Pours from one prop `into` another, a sink or a plant. Unnamed, they are a bottle and a glass.",
        "pour target=bottle into=cup",
        {**_TARGET, "into": Arg("name", also=("in", "to"))},
        "pours from {thing}",
        0.4,
        ("pour", "drink", "more"),
        goes_on=True,
    ),
    **_verb(
        "pocket",
        "Puts a small thing away, out of sight.",
        "pocket target=keys",
        _TARGET,
        "pockets {thing}",
        0.5,
        when="pocketable",
    ),
    **_verb(
        "take_out",
        "Takes a thing out of a pocket.",
        "pocket target=keys\ntake_out target=keys",
        {**_TARGET, "side": _SIDE},
        "takes out {thing}",
        0.5,
        when="pocketed",
    ),
    "hide": _directed("Holds a small thing behind the back, until it is next used.", "hide target=keys"),
    "fold": _directed("Folds a letter in half. It is unfolded to be read.", "fold target=letter"),
    **_verb(
        "take",
        "Takes a thing `from` whoever holds it, or else picks it up.",
        "pick_up target=cup\ngive to=Friend\ntake target=cup from=Friend",
        {"target": replace(_THING, required=True), "from": Arg("name", names="person"), "side": _SIDE},
        "takes {thing} from {who}",
        0.1,
        ("mine", "give"),
        when="held_by_another",
        needs=("thing", "person"),
    ),
    **_verb(
        "slide",
        "Pushes a thing along its table or counter, towards a name or away.",
        "slide target=cup",
        _TO,
        "slides {thing} to {who}",
        0.1,
        ("here",),
        when="slidable",
    ),
    **_verb(
        "throw",
        "Throws a small thing `to` a name, or ahead. Someone with a hand free catches it.",
        "throw target=keys",
        _TO,
        "throws {thing} to {who}",
        0.02,
        ("catch",),
        when="throwable",
    ),
    **_verb(
        "drop",
        "Lets a thing fall where they are, or on what `to` names.",
        "drop target=keys",
        {**_TARGET, "to": Arg("name", also=("on",))},
        "drops {thing}",
        5 * _RARE,
        when="holding",
    ),
}
