"""The verbs for places, ways of walking, lasting poses and the feet. No speaker chooses them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grammars.vocabulary.rows import Arg, Need, Part, Verb

_NAME = Arg("name", also=("who", "what", "name"))
_TARGET = {"target": replace(_NAME, required=True)}
_WITH = Arg("name", names="person")
_WHOLE: tuple[Part, ...] = ("legs", "trunk", "arms")

PLACES = {
    "by": "{posture}s by {target}",
    "behind": "{posture}s behind {target}",
    "beside": "{posture}s beside {target}",
    "against": "{posture}s against {target}",
    "between": "steps between {target} and {and}",
    "after": "follows {target}",
}
WAYS_TO_SIT = {
    "upright": "sits up",
    "easy": "puts the feet down",
    "slump": "slumps",
    "back": "leans back",
    "head_down": "puts the head on {on}",
    "feet_up": "puts the feet up on {on}",
    "legs_out": "stretches the legs out",
    "crossed": "crosses the legs",
    "knees_up": "draws up the knees",
}
FEET = {"stamp": "stamps", "tap": "taps a foot", "wipe": "wipes the feet", "tiptoe": "stands on tiptoe"}
_SAYS: Mapping[str, str | tuple[str, Mapping[str, str]]] = {
    "place": ("where", PLACES),
    "back": ("way", {"to": "backs up to {target}", "from": "backs away from {target}"}),
    "circle": "walks round {target}",
    "accompany": "walks with {with} to {target}",
    "lunge": "lunges at {target}",
    "bend": "bends over {target}",
    "lie_on": "lies on {target}",
    "settle": ("how", WAYS_TO_SIT),
    "foot": ("how", FEET),
    "kick": "kicks {target}",
    "dance": "dances with {with}",
}
"""Each verb's English, or the argument that chooses it."""
_UNNAMED = {"bend": "bends down", "dance": "dances"}


def footing_english(verb: str, args: Mapping[str, Any], names: Mapping[str, str]) -> str:
    """`names` has the words for each argument that is a name."""
    given = {name: args.get(name, arg.default) for name, arg in FOOTING_VERBS[verb].args.items()}
    says = _SAYS[verb] if names else _UNNAMED.get(verb, _SAYS[verb])
    says = says if isinstance(says, str) else says[1][given[says[0]]]
    english = says.format_map({**given, **names})
    return english.replace("crouchs", "crouches").replace("sits ", "sits on the floor ", verb == "place")


def _choice(*choices: str) -> Arg:
    return Arg("choice", choices=choices, default=choices[0])


def _verb(
    about: str, example: str, args: Mapping[str, Arg], needs: Need | None = "thing", **more: Any
) -> Verb:
    return Verb(about, _WHOLE, example, args, (needs,) if needs else (), **{"reorients": True, **more})


FOOTING_VERBS: Mapping[str, Verb] = {
    "place": _verb(
        "Goes to a place by a thing, a person or the `wall`, and takes a posture there, which lasts.",
        "place target=chair where=behind posture=crouch",
        {
            **_TARGET,
            "where": _choice(*PLACES),
            "and": Arg("name"),
            "posture": _choice("stand", "crouch", "kneel", "sit"),
        },
        "support",
    ),
    "back": _verb(
        "Walks backwards, up to a name or away from it.",
        "back target=chair",
        {**_TARGET, "way": _choice("to", "from")},
        "support",
    ),
    "circle": _verb(
        "Walks round a thing or a person, as far as there is room.", "circle target=chair", _TARGET
    ),
    "accompany": _verb(
        "Walks to a thing `with` someone.",
        "accompany target=chair with=Friend",
        {**_TARGET, "with": replace(_WITH, required=True)},
        "person",
    ),
    "lunge": _verb(
        "Dashes at a thing or a person and reaches out, just short of them.",
        "lunge target=cup",
        _TARGET,
        athletic=True,
    ),
    "bend": _verb("Bends down, or goes to a thing and bends over it.", "bend target=cup", {"target": _NAME}),
    "lie_on": _verb(
        "Goes to a bed, a sofa or a bench, lies on it and stays.",
        "lie_on target=sofa\nidle 24\nstand",
        _TARGET,
    ),
    "settle": _verb(
        "Sits in a way that lasts. `head_down` and `feet_up` are `on` a thing, and `easy` is as usual.",
        "sit on=chair\nsettle how=slump\nsettle how=legs_out",
        {"how": _choice(*WAYS_TO_SIT), "on": Arg("name", names="thing")},
        "support",
    ),
    "foot": _verb(
        "Stamps, taps a foot, wipes the feet or stands on tiptoe.",
        "foot how=tap\nfoot how=stamp",
        {"how": _choice(*FEET)},
        "support",
        reorients=False,
    ),
    "kick": _verb("Goes to a thing and kicks it. A loose one skids away.", "kick target=chair", _TARGET),
    "dance": _verb(
        "Steps and sways from side to side, alone or hand in hand `with` someone.",
        "dance",
        {"with": _WITH},
        "support",
    ),
}
