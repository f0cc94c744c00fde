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
_SAYS: Mapping[str, str | tuple[str, Mapping[str, str]]] = {
    "place": ("where", PLACES),
    "back": ("way", {"to": "backs up to {target}", "from": "backs away from {target}"}),
    "circle": "walks round {target}",
    "accompany": "walks with {with} to {target}",
    "lunge": "lunges at {target}",
    "bend": "bends over {target}",
}
"""Each verb's English, or the argument that chooses it."""
_UNNAMED = {"bend": "bends down"}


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
}
