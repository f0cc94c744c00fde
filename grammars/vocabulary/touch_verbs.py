"""The verbs for hands on bodies, and the emotes. Only a direction asks for them."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from typing import Any

from grammars.vocabulary.body import SIDES
from grammars.vocabulary.rows import Arg, Verb

EMOTES: Mapping[str, Mapping[str, Any]] = tomllib.loads(
    resources.files("grammars").joinpath("emotes.toml").read_text(encoding="utf-8")
)
OTHERS_PARTS = (
    *("shoulder", "arm", "hand", "back", "knee", "head"),
    *("hair", "cheek", "forehead", "chin", "mouth", "chest"),
)
OWN_PARTS = (
    *(
        "face",
        "cheek",
        "mouth",
        "nose",
        "eyes",
        "forehead",
        "ear",
        "chin",
        "throat",
        "neck",
        "chest",
        "stomach",
    ),
    *("shoulder", "arm", "wrist", "hands", "back", "hip", "knee", "leg", "foot", "hair", "head"),
)
_SAYS: Mapping[str, Mapping[str, str]] = {
    "lay_hand": {
        "touch": "touches {who}'s {part}",
        "pat": "pats {who}'s {part}",
        "rub": "rubs {who}'s {part}",
        "squeeze": "squeezes {who}'s {part}",
        "hold": "takes {who}'s {part}",
        "poke": "pokes {who}'s {part}",
        "punch": "punches {who}'s {part}",
        "push": "pushes {who} away",
    },
    "interact": {
        "high_five": "high-fives {who}",
        "clink": "clinks glasses with {who}",
        "nudge": "nudges {who}",
        "whisper": "whispers to {who}",
        "arm_round": "puts an arm round {who}",
        "rest_head": "rests the head on {who}'s shoulder",
        "kiss_hand": "kisses {who}'s hand",
    },
    "touch_self": {
        "touch": "touches the {part}",
        "rub": "rubs the {part}",
        "hold": "holds {thing} to the {part}",
    },
}
_PERSON = Arg("name", names="person", required=True, also=("who",))
_SIDE = Arg("choice", choices=SIDES)
_WHOLE_BODY: Any = ("legs", "trunk", "arms", "head")


def _how(verb: str) -> Arg:
    return Arg("choice", choices=tuple(_SAYS[verb]), default=next(iter(_SAYS[verb])))


TOUCH_VERBS: Mapping[str, Verb] = {
    "lay_hand": Verb(
        "Goes to someone and touches a `part` of them, with the hand or `using` a small thing.",
        _WHOLE_BODY,
        "lay_hand target=Friend part=arm how=pat",
        {
            "target": _PERSON,
            "part": Arg("choice", choices=OTHERS_PARTS, default="arm"),
            "how": _how("lay_hand"),
            "using": Arg("name"),
            "side": _SIDE,
        },
        needs=("person",),
        one_speed=True,
        reorients=True,
    ),
    "interact": Verb(
        "Goes to someone for a high five, a clink of glasses, a nudge, a whisper or a sign of affection.",
        _WHOLE_BODY,
        "interact target=Friend how=high_five",
        {"target": _PERSON, "how": replace(_how("interact"), default=None, required=True)},
        needs=("person",),
        one_speed=True,
        reorients=True,
    ),
    "touch_self": Verb(
        "Touches or rubs a `part` of their own body, with the hand or with a small thing.",
        _WHOLE_BODY,
        "touch_self part=forehead how=rub",
        {
            "part": Arg("choice", choices=OWN_PARTS, required=True),
            "how": _how("touch_self"),
            "target": Arg("name", names="thing", also=("using", "thing")),
            "side": _SIDE,
        },
        one_speed=True,
        goes_on=True,
    ),
    "emote": Verb(
        "Makes one of the gestures that only a direction asks for.",
        ("arms", "head", "trunk"),
        "emote name=sneeze",
        {
            "name": Arg("choice", choices=tuple(EMOTES), required=True),
            "target": Arg("point", height_m=1.5),
            "side": _SIDE,
            "amount": Arg("number", 0, 1, default=1.0),
            "times": Arg("integer", 1, 8),
        },
        timing="paced",
    ),
}


def touch_in_words(verb: str, args: Mapping[str, Any]) -> str:
    """With blanks for `{who}` and `{thing}`. Empty for a verb that is none of these."""
    if verb not in TOUCH_VERBS:
        return ""
    if verb == "emote":
        return str(EMOTES[args["name"]]["does"])
    given = {name: args.get(name, arg.default) for name, arg in TOUCH_VERBS[verb].args.items()}
    has_a_thing = bool(given["target"] if verb == "touch_self" else given.get("using"))
    says = _SAYS[verb][given["how"]].replace("{part}", given.get("part") or "")
    if "{thing}" in says:
        return says if has_a_thing else says.replace("{thing}", "a hand")
    return says + " with {thing}" * has_a_thing
