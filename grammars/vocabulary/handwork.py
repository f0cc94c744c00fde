"""The verb for work done with the hands. Its movements are in `core/motion/verbs/things/handwork/`."""

from collections.abc import Mapping

from grammars.vocabulary.rows import Arg, Verb

HANDWORK: Mapping[str, str] = {
    "wipe": "wipes {}",
    "scrub": "scrubs {}",
    "wash": "washes {}",
    "sweep": "sweeps {}",
    "work": "works on {}",
    "sort": "sorts {}",
    "count": "counts {}",
    "wrap": "wraps {}",
    "turn_over": "turns over {}",
    "twist": "twists {}",
    "shake": "shakes {}",
    "smooth": "smooths {}",
    "straighten": "straightens {}",
    "tap": "taps {}",
    "drum": "drums on {}",
    "bang": "bangs on {}",
    "touch": "touches {}",
    "rummage": "rummages in {}",
    "type": "types on {}",
    "stir": "stirs {}",
    "chop": "chops {}",
    "cut": "cuts {}",
    "peel": "peels {}",
    "iron": "irons {}",
    "flip": "flips {}",
    "tear": "tears {}",
    "crumple": "crumples {}",
    "fold": "folds {}",
    "flap": "flaps {}",
    "sniff": "sniffs {}",
    "blow": "blows on {}",
    "light": "lights {}",
    "spray": "sprays {}",
    "hold_up": "holds up {}",
    "hold_out": "holds out {}",
    "show": "shows {}",
    "hold_to": "holds {}",
    "point": "points {}",
    "turn": "turns {}",
    "clutch": "clutches {}",
}
"""Each `how`, and its English."""
OTHERWISE = {"wipe": "the floor", "scrub": "the floor", "sweep": "the floor", "rummage": "a pocket"}
"""What is worked on when no target is named. For the rest, it is the thing in hand."""

HANDLE = Verb(
    "Works on a thing or on furniture, with any `tool`; or holds a thing up, out or `to` a name.",
    ("legs", "trunk", "arms", "head"),
    "handle target=cup how=wipe\nhandle how=shake",
    {
        "target": Arg("name", names="thing", also=("thing", "what", "name")),
        "how": Arg("choice", choices=tuple(HANDWORK), default="work"),
        "tool": Arg("name", also=("with",)),
        "to": Arg("name", names="person", also=("at",)),
        "times": Arg("integer", 1, 24),
    },
    ("thing",),
    seconds=3.0,
    one_speed=True,
    goes_on=True,
)


def handwork_in_words(how: str, thing: str | None, tool: str | None = None, to: str | None = None) -> str:
    """Such as "wipes the table with the cloth". The names are as they are to be said."""
    towards = f" {'at' if how in ('point', 'spray') else 'to'} {to}" if to else ""
    return HANDWORK[how].format(thing or OTHERWISE.get(how, "it")) + f" with {tool}" * bool(tool) + towards
