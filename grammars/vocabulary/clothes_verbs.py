"""The verbs for clothes. No speaker chooses them: they are done when they are asked for."""

from collections.abc import Mapping

from grammars.vocabulary.rows import Arg, Need, Verb

ADJUSTED = ("clothes", "tie", "collar", "sleeves", "buttons", "laces", "hat", "glasses", "belt")
_TARGET, _PERSON = Arg("name", names="thing", also=("thing", "what", "name")), Arg("name", names="person")


def _verb(about: str, example: str, args: Mapping[str, Arg], need: Need = "thing") -> Verb:
    return Verb(about, ("legs", "trunk", "arms", "head"), example, args, (need,), seconds=2.5, one_speed=True)


CLOTHES_VERBS: Mapping[str, Verb] = {
    "put_on": _verb(
        "Puts on a garment, or puts it `on` someone else.",
        "put_on target=hat",
        {"target": _TARGET, "on": _PERSON},
    ),
    "take_off": _verb(
        "Takes off a prop that is worn, or takes it `from` its wearer. It ends in the hand.",
        "put_on target=coat\ntake_off target=coat",
        {"target": _TARGET, "from": _PERSON},
    ),
    "adjust": _verb(
        "Straightens or fastens a `part` of their clothes, or the collar, tie or hat `of` someone else.",
        "adjust part=tie\nadjust part=sleeves",
        {"part": Arg("choice", choices=ADJUSTED, default="clothes"), "of": _PERSON},
        "clothes",
    ),
}
