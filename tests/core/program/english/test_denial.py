import pytest

from core.program.english.parse import parse_sentence
from core.program.planning.planner import plan

DENIALS = [
    *("doesn't {do}", "dont {do}", "does not {do} or kneel", "won't {do}", "never {does}", "refuses to {do}"),
    *(
        "refuses to {do} and kneel",
        "doesn't kneel, {do} or bow",
        "neither {does} nor kneels",
        "declines to {do}",
    ),
    *("is about to {do}", "is going to {do}", "almost {does}", "nearly {does}", "tries not to {do}"),
    *("stops {doing}", "has stopped {doing}", "is no longer {doing}", "keeps from {doing}", "fails to {do}"),
    *("wants to {do}", "thinks about {doing}", "would like to {do}", "is too tired to {do}", "as if to {do}"),
    *("starts to {do}, then stops", "starts to {do} but thinks better of it", "tries to {do} but can't"),
    *("refsues to {do}", "remembers {doing}", "looks about to {do}"),
    *("we wait for her to {do}. The {do} never comes", "waits for Lena to {do}", "waits for the dog to {do}"),
    *("{do}? Not a chance", "kneel and {do}? Never", "the last thing he's going to do is {do}"),
    *("catches herself before she can {do}", "stops himself before he {does}", "he'll {do} later"),
    *("a {do} would be too much", "to {do} would be absurd", "{doing} is not an option", "{doing} is out"),
    *("there is no point in {doing}", "usually {does}", "in her mind, she {does}", "has yet to {do}"),
    *("does everything but {do}", "he'd rather {do}", "far from {doing}", "nothing {does}"),
]
VERBS = [("jump", "jumps", "jumping"), ("wave", "waves", "waving"), ("laugh", "laughs", "laughing")]


def verbs(text):
    return [step.args.get("name", step.verb) for step in parse_sentence(text).steps]


@pytest.mark.parametrize("form", DENIALS)
def test_what_is_denied_is_not_done_and_the_rest_is(form):
    for do, does, doing in VERBS:
        text = form.format(do=do, does=does, doing=doing)
        waits = ["idle"] * ("wait" in form)
        assert verbs(text) == waits and parse_sentence(text).unsupported, text
        assert verbs(f"shrugs, then {text}. She nods") == ["shrug", *waits, "nod"], text


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("is about to sit down, but stays standing", ["idle"]),
        ("lies down and does not move", ["lie", "idle"]),
        ("stands up straight", ["idle"]),
        ("sits, not smiling", ["sit"]),
        ("stops walking to wave", ["wave"]),
        ("stops to wave", ["idle", "wave"]),
        ("don't sit, wave", ["wave"]),
        ("can't help nodding", ["nod"]),
        ("walks almost 2 m", ["walk"]),
        ("turns to leave", ["turn"]),
        ("gives no smile", []),
        ("stifles a yawn", []),
        ("she nods as he jumps", ["nod"]),
        ("Jump? Not a chance. Theo sits down.", ["sit"]),
        ("A wave would be too much, so he nods.", ["nod"]),
        ("The last thing he does is bow.", ["bow"]),
        ("She raises a hand to wave, then thinks better of it.", ["pose"]),
        ("He waves. Or rather, he nods.", ["nod"]),
        ("doesn't hesitate to jump", ["jump"]),
        ("Can you wave?", ["wave"]),
        ("Lina bows and Marco waves.", ["bow"]),
    ],
)
def test_a_denial_reaches_no_further_than_it_says(text, done):
    assert verbs(text) == done


@pytest.mark.parametrize("text", ["stops smiling", "tries not to laugh", "nods without smiling"])
def test_a_mood_does_not_bring_back_a_denied_face(text):
    def smiles(words):
        return any(
            "smile" in beat.args.get("keys", ()) for beat in plan(parse_sentence(words), {"happy": 1}).beats
        )

    assert smiles("nods") and not smiles(text)
