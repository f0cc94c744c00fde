"""The verbs for containers, switches and the places where things are left. No speaker chooses them."""

from collections.abc import Mapping

from grammars.vocabulary.rows import Arg, Part, Verb

_TARGET = {"target": Arg("name", names="thing", required=True, also=("thing", "what", "name"))}
_TO = Arg("name", required=True)


def _verb(about: str, example: str, **args: Arg) -> Verb:
    parts: tuple[Part, ...] = ("legs", "trunk", "arms")
    return Verb(
        about, parts, example, _TARGET | args, ("thing",), seconds=3.0, one_speed=True, reorients=True
    )


def _choice(*choices: str) -> Arg:
    return Arg("choice", choices=choices, default=choices[0])


STOWING_VERBS: Mapping[str, Verb] = {
    "put": _verb(
        "Puts a thing in, on or by the one that `to` names, hangs it there, or puts it before that person.",
        "put target=keys to=cup where=in",
        to=_TO,
        where=_choice("on", "in", "by", "before", "hook"),
    ),
    "toss": _verb(
        "Throws a thing on or in the one that `to` names, or at that person, who flinches.",
        "toss target=keys to=chair where=on",
        to=_TO,
        where=_choice("on", "in", "at"),
    ),
    "move_seat": _verb(
        "Pulls out a chair or a stool, or pushes it in.",
        "move_seat target=chair way=out",
        way=_choice("out", "in"),
    ),
    "knock_over": _verb("Knocks a thing over.", "knock_over target=cup"),
    "switch": _verb(
        "Presses a thing's switch, or that of the `lights`, by hand or `using` a remote.",
        "switch target=phone way=off",
        way=_choice("press", "on", "off"),
        using=Arg("name", also=("with",)),
    ),
    "draw_curtains": _verb(
        "Draws a window's curtains.", "draw_curtains target=window way=shut", way=_choice("shut", "open")
    ),
}
