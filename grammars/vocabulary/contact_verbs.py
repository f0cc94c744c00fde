"""The verbs in which one person takes hold of another. Each appears only in its doer's program."""

from collections.abc import Mapping

from grammars.vocabulary.body import SIDES
from grammars.vocabulary.rows import Action, Arg, Condition, English, Verb

_TARGET = {"target": Arg("name", names="person", required=True, also=("who", "with"))}
_SIDE = {"side": Arg("choice", choices=SIDES)}
_FORCE = {"amount": Arg("number", 0, 1, default=0.8)}


def _verb(
    name: str,
    about: str,
    english: English,
    when: Condition,
    weight: float,
    args: Mapping[str, Arg] | None = None,
    shows: tuple[str, ...] = (),
    cues: tuple[str, ...] = (),
) -> dict[str, Verb]:
    action = Action(english.says, weight, ("errand", "hands"), shows, when, cues)
    return {
        name: Verb(
            about,
            ("legs", "trunk", "arms", "head"),
            f"{name} target=Friend",
            {**_TARGET, **(args or {})},
            needs=("person",),
            reorients=True,
            english=english,
            actions={name: action},
        )
    }


CONTACT_VERBS: Mapping[str, Verb] = {
    **_verb(
        "hug",
        "Goes to someone and hugs them, and is hugged back.",
        English(
            "(?:hug|embrace|cuddle)(?= {who}| each| 1 another| tight| close| back| goodbye| for|$)"
            "|(?:put|throw|wrap|fling) arms around(?= {who}|$)"
            "|take (?:{who} )?in arms|hold (?:{who} )?(?:close|tight)",
            "hug|embrace|cuddle|give|big|pull|put|throw|wrap|fling|take|hold|arms"
            "|close|tight|tightly|each|1|back|goodbye",
            "hugs {who}",
        ),
        "can_be_embraced",
        0.03,
        cues=("missed", "love", "goodbye"),
    ),
    **_verb(
        "kiss",
        "Kisses someone on the cheek, or on the brow if they are much lower.",
        English(
            "^(?!.*blow).*(?:kiss|peck)(?= {who}| each| on| cheek| brow| forehead| goodbye| goodnight|$)",
            "kiss|peck|give|plant|each|goodbye|goodnight",
            "kisses {who}",
        ),
        "can_be_embraced",
        0.01,
        {
            "where": Arg(
                "choice", choices=("cheek", "brow"), words={"cheek": "cheek", "brow": "brow|forehead|head"}
            )
        },
        cues=("love", "darling", "goodnight"),
    ),
    **_verb(
        "hold_hands",
        "Takes someone's hands, holds them and lets them go.",
        English(
            "(?:take|hold|squeeze|clasp) {who} (?:by )?hands?"
            "|(?:take|hold|squeeze) (?:by )?hands?(?= in (?:hers|both)| for|$)"
            "|(?:hold|join) hands(?= with|$)",
            "take|hold|squeeze|clasp|join|hands?|hers",
            "holds hands with {who}",
        ),
        "both_have_a_hand_free",
        0.02,
        cues=("promise", "together"),
    ),
    **_verb(
        "help_up",
        "Takes the hand of someone who is seated or on the floor, and pulls them to their feet.",
        English(
            "(?:help|pull) (?:{who} )?(?:back )?(?:up(?= {who}| off| from|$)|(?:on )?to feet|off floor)",
            "help|pull|back|feet|floor",
            "helps {who} up",
        ),
        "can_be_helped_up",
        6.0,
    ),
    **_verb(
        "shove",
        "Pushes someone in the chest, so that they stumble back.",
        English(
            "(?:shove|push)(?= {who}(?! hand| hair))|shove$",
            "shove|push|give|away|back|backward|chest|hands?",
            "shoves {who}",
        ),
        "can_be_fought",
        0.004,
        _FORCE,
        ("angry",),
    ),
    **_verb(
        "slap",
        "Slaps someone's cheek, which turns their head.",
        English(
            "(?:slap|smack)(?= {who}(?! (?:on )?(?:back|shoulder|hand|knee))"
            "| (?:across |in |on )?(?:face|cheek)|$)"
            "|(?:hit|strike) (?:{who} )?(?:across|in|on) (?:face|cheek)",
            "slap|smack|hit|strike|give|across|face|cheek|hands?",
            "slaps {who}",
        ),
        "can_be_fought",
        0.004,
        _SIDE | _FORCE,
        ("angry",),
    ),
    **_verb(
        "grab",
        "Seizes someone by the arm, jerks them nearer, holds them and lets go.",
        English(
            "(?:grab|seize|grip)(?: hold of)?(?= {who}(?: by| with| arm|$)| (?:by )?arm|$)"
            "|(?:catch|take) (?:{who} )?by arm",
            "grab|seize|grip|catch|take|hold|arm|hands?",
            "grabs {who}",
        ),
        "can_be_fought",
        0.008,
        _SIDE,
        cues=("wait", "stop"),
    ),
}
