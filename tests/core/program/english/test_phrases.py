import json
import random
import re

import pytest

from core.base.errors import BadInput
from core.program.english.parse import parse_sentence
from core.program.english.words import LEXICON, base_form
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence
from grammars.vocabulary import ACTIONS, GESTURES


def done(text):
    sentence = parse_sentence(text)
    assert not sentence.unsupported
    return [(step.verb, step.args) for step in sentence.steps]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("waves with her left hand three times", [("gesture", {"name": "wave", "side": "L", "times": 3})]),
        ("The old sailor wlaks two and a half metres forwrad.", [("walk", {"distance": 2.5})]),
        ("walks 1,5 m", [("walk", {"distance": 1.5})]),
        ("walks ahead taking two steps and stops walking", [("walk", {"distance": 1.3})]),
        ("salutes, withthe left hand", [("gesture", {"name": "salute", "side": "L"})]),
        ("kneels and gets up twice", [("kneel", {"stay": True}), ("stand", {}), ("kneel", {})]),
        ("takes four steps", [("walk", {"distance": 2.6})]),
        ("jogs 10 m and stops", [("run", {"distance": 10, "speed": 2.2})]),
        ("creeps 1 m to the right", [("walk_to", {"target": (-1, 0), "mood": "sneaky"})]),
        ("walks at 1.2 m/s for 5 seconds", [("walk", {"distance": 6, "speed": 1.2})]),
        ("turns forty-five degrees clockwise", [("turn", {"deg": -45})]),
        ("spins", [("turn", {"deg": 180})] * 2),
        ("jumps 40 cm high twice", [("jump", {"height": 0.4})] * 2),
        ("does two squats", [("crouch", {})] * 2),
        ("nods after kneeling", [("kneel", {"stay": True}), ("gesture", {"name": "nod"})]),
        ("before bowing, he turns left", [("turn", {"deg": 90}), ("gesture", {"name": "bow"})]),
        ("stands up", [("sit", {"stay": True}), ("stand", {})]),
        ("turns left, then right", [("turn", {"deg": 90}), ("turn", {"deg": -90})]),
        ("walks 2 m and comes back", [("walk", {"distance": 2}), ("walk_to", {"target": (0, 0)})]),
        ("smiles faintly without waving", [("express", {"keys": {"smile": 0.5}})]),
        ("bows instead of waving", [("gesture", {"name": "bow"})]),
        ("can't stop laughing", [("express", {"keys": {"laugh": 0.8}})]),
        ("turns left, walks 1 m, repeat twice", [("turn", {"deg": 90}), ("walk", {"distance": 1})] * 3),
        ("turns back and forth", [("turn", {"deg": deg}) for deg in (90, -180, 90)]),
        ("doesn't move", [("idle", {"still": True})]),
        ("gives a thumbs up", [("gesture", {"name": "thumbs_up"})]),
        ("shakes his head no", [("gesture", {"name": "shake_head"})]),
        ("waves for 3 seconds", [("gesture", {"name": "wave", "times": 6})]),
        ("waves with his left, then the other", [("gesture", {"name": "wave", "side": s}) for s in "LR"]),
        ("looks down sadly", [("look_at", {"target": (0, -1.5, 0.36)})]),
        ("a little girl walks quietly", [("walk", {"distance": 2, "mood": "sneaky"})]),
        ("walks 3 m in 2 seconds", [("walk", {"distance": 3, "speed": 1.5})]),
        ("walks 1/2 m", [("walk", {"distance": 0.5})]),
        ("turns -90 degrees", [("turn", {"deg": -90})]),
        ("does a 360", [("turn", {"deg": 180})] * 2),
        ("jumps for 5 seconds", [("jump", {"height": 0.25})] * 4),
        ("sits for 3 seconds and gets up", [("sit", {})]),
        ("before turning left she bows", [("gesture", {"name": "bow"}), ("turn", {"deg": 90})]),
        ("turns left, but before that bows", [("gesture", {"name": "bow"}), ("turn", {"deg": 90})]),
        ("winks with her right eye", [("express", {"keys": {"eyeBlinkRight": 1}})]),
        ("makes a fist with the left hand", [("hand", {"side": "L", "shape": "fist"})]),
    ],
)
def test_sentences(text, steps):
    assert done(text) == steps


@pytest.mark.parametrize(
    ("text", "poses"),
    [
        (
            "lifts the left arm above the head and leans to the right",
            [{"arm.L": {"dir": "up", "elbow": "straight"}, "trunk": {"side": "right"}}],
        ),
        ("touches his left ear with his right hand", [{"arm.R": {"hand": "ear.L"}}]),
        (
            "holds her left arm out to the side, then lowers it",
            [{"arm.L": {"dir": "out", "elbow": "straight"}}, {"arm.L": {"dir": "down"}}],
        ),
        (
            "raises the right hand to chest height",
            [{"arm.R": {"upper": "down", "forearm": "forward_up"}}],
        ),
        ("lifts the left arm a bit", [{"arm.L": {"dir": "down_forward", "elbow": "straight"}}]),
        (
            "raises one arm, then the other",
            [{arm: {"dir": "up", "elbow": "straight"}} for arm in ("arm.R", "arm.L")],
        ),
        ("leans from side to side", [{"trunk": {"side": way}} for way in ("left", "right")] * 2),
        ("moves her head up and down once", [{"head": {"pitch": way}} for way in ("up", "down")]),
        ("turns his head left, then right", [{"head": {"turn": "left"}}, {"head": {"turn": "right"}}]),
    ],
)
def test_poses_part_by_part(text, poses):
    ((verb, args),) = done(text)
    assert (verb, [key.spec for key in args["keys"]]) == ("pose", poses)


@pytest.mark.parametrize(
    "text",
    [
        *("waves while walking", "walks in waving", "walks, waving", "while walking, she waves"),
        *("as he walks he waves", "walks and waves at the same time", "simultaneously waves and walks"),
    ],
)
def test_things_done_at_once(text):
    assert [(step.verb, step.together) for step in parse_sentence(text).steps] == [
        ("walk", False),
        ("gesture", True),
    ]


def test_two_things_for_the_legs_at_once_are_done_in_turn_and_reported():
    assert "one thing at a time" in parse_sentence("hops while jogging").unsupported[0]


def test_gestures_overlap_only_where_they_use_different_parts():
    assert [step.together for step in parse_sentence("nods while waving").steps] == [False, True]
    assert "at once" in parse_sentence("waves while clapping").unsupported[0]


def test_manner_words():
    sentence = parse_sentence("Slowly and sadly, she bows")
    assert (sentence.moods, sentence.steps[0].pace) == ({"sad": 0.8}, 0.65)


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("sits on a bench", "sits on the floor"),
        ("hops on one leg", "jumps"),
        ("jumps 2 m high", "0.6 m"),
        ("walks 80 m", "50 m"),
        ("crouches slightly", "crouches"),
        ("quickly sits down", "sits"),
        ("walks minus 2 m", "walks 2 m"),
        ("walks 5 km", "50 m"),
        ("looks behind", "to the left"),
        ("bends forward 120 degrees", "by 70°"),
        ("walks a circle of 900 m", "walks"),
    ],
)
def test_what_cant_be_done_is_listed_with_the_nearest_thing(text, nearest):
    (note,) = parse_sentence(text).unsupported
    assert note.startswith(text)
    assert nearest in note.partition("nearest: ")[2]


@pytest.mark.parametrize(
    "text",
    [
        *("swims", "paints the fence", "solves an equation", "runs in place", "walks 0 m", "slowly", "跳舞"),
        *(
            "runs a hand along the shelf",
            "her smile fades",
            "slaps him",
            "his face falls",
            "turns pale",
        ),
        *("her voice rises", "the curtain rises", "talks in her sleep", "does sit ups", "takes the box"),
        *("goes through his pockets", "hates to sit", "punches him", "crosses her legs", "points a gun"),
    ],
)
def test_where_the_nearest_thing_would_mislead_nothing_is_done(text):
    sentence = parse_sentence(text)
    (note,) = sentence.unsupported
    assert (sentence.steps, note.startswith(text), note.endswith("nothing is done")) == ((), True, True)


@pytest.mark.parametrize(
    ("text", "verb"),
    [("Felix lies flat", "lie"), ("manages a thin smile", "express"), ("drops into a squat", "crouch")],
)
def test_an_unread_word_that_changes_nothing_does_not_stop_the_action(text, verb):
    assert [step.verb for step in parse_sentence(text).steps] == [verb]


@pytest.mark.parametrize(
    ("length", "metres"),
    [
        *((each, 1.83) for each in ("6'", "6′", "6 ft", "six feet", "2 yards", '72"', "72 in")),
        *(
            (each, 1.68)
            for each in ("5 ft 6 in", "5'6\"", "5’ 6”", "5 foot 6", "5 ft. 6 in.", "5 feet and 6 inches")
        ),
        ("1 m 20 cm", 1.2),
        *((each, 1.83) for each in ("a couple of yards", "a good two yards", "half a dozen feet")),
        *((each, 0.46) for each in ("a foot and a half", "one and a half feet", "half a yard")),
        *((each, 0.91) for each in ("a yard or so", "a full yard", "three dozen inches")),
        ("three quarters of a metre", 0.75),
    ],
)
def test_lengths_are_exact(length, metres):
    assert done(f"walks {length}") == done(f"walks {length} forward") == [("walk", {"distance": metres})]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("He retreats a couple of yards.", "steps back 6 ft"),
        ("paces off five feet six inches", "walks 66 in"),
        ("jumps a good foot high", "jumps 12 in high"),
        ("edges forward a foot and a half", "slowly walks 18 in"),
        ("inches back a foot", "steps back 12 in"),
        ("runs offstage", "runs away"),
        ("walks 1 m and half a metre", "walks 1 m and 0.5 m"),
    ],
)
def test_an_idiom_is_done_as_its_plain_wording(text, plain):
    assert done(text) == done(plain)


def test_one_foot_is_a_length_only_where_nobody_is_on_it():
    assert parse_sentence("hops on one foot").steps == parse_sentence("hops").steps


@pytest.mark.parametrize(
    "subject",
    [
        *(
            "Lena",
            "lena",
            "Stan",
            "Rose",
            "Felix only",
            "Felix merely",
            "Priya Raman",
            "O'Brien",
            "Mrs. Dunn",
            "Rene\u0301e",
        ),
        *("WALT (70s)", "MARA (30s, tired)", "Mara, 34,", "Without turning around, Lena", "Then Lena"),
    ],
)
def test_a_name_is_no_misspelt_verb_and_is_not_reported(subject):
    assert done(f"{subject} points to the left.") == done("points to the left")


@pytest.mark.parametrize(
    "text",
    ["Lena, a nurse, waves", "Lena and Sam wave", "Sam and Lena wave", "Lena's smile fades", "waves at Lena"],
)
def test_a_name_is_no_misspelt_verb_anywhere_in_a_sentence(text):
    assert {step.args.get("name") for step in parse_sentence(text).steps} <= {"wave"}


@pytest.mark.parametrize("text", ["Wlaks forward", "Trun left", "Jmup", "Wavs, nods, bows"])
def test_a_misspelt_verb_with_a_capital_is_no_name(text):
    assert done(text) == done(text.lower())


@pytest.mark.parametrize("text", ["Sam is lying.", "He's lying", "She lies through her teeth"])
def test_telling_a_lie_is_not_lying_down_and_the_animator_is_not_asked(text):
    sentence = parse_sentence(text)
    assert (sentence.steps, sentence.doubts.unknown) == ((), ())
    assert done("Sam is lying on his back") == done("Sam lies down") == done("lies")


def test_a_place_that_lies_ahead_is_left_to_the_animator():
    assert parse_sentence("She points out what lies ahead").doubts.unknown


def test_a_note_closes_the_brackets_that_it_quotes():
    assert parse_sentence("swims (badly)").unsupported[0].startswith("swims (badly): ")


def test_a_note_quotes_the_words_as_they_were_written():
    (note,) = parse_sentence("Paces back and forth like Her Majesty's Tigers").unsupported
    assert note.startswith("Paces back and forth like Her Majesty's Tigers: “Majesty's Tigers” is left out")


@pytest.mark.parametrize("word", ["talks", "paints", "sips", "bowls", "locks", "shaves", "smells"])
def test_a_real_word_is_not_mended_into_a_movement(word):
    assert base_form(word) == word[:-1]


@pytest.mark.parametrize("kind", ACTIONS)
def test_the_vocabularys_own_english_is_understood(kind):
    steps = done(ACTIONS[kind].replace("{who}", "him"))
    assert steps
    if kind in GESTURES and steps[0][0] == "gesture":
        assert steps[0][1]["name"] == kind


@pytest.mark.parametrize("text", sorted({*LEXICON["means"].values(), *LEXICON["nearest"].values()}))
def test_every_substitute_can_itself_be_done(text):
    assert done(text)


def test_limits():
    assert plan(parse_sentence(f"reaches {'9' * 400} m high")).beats[0].verb == "reach"
    for text in (" ", "waves " * 400):
        with pytest.raises(BadInput):
            parse_sentence(text)
    assert "more than 60 steps" in parse_sentence("jumps 20 times, then " * 5).unsupported[-1]


def test_any_jumble_of_words_plans_and_is_never_a_silent_idle():
    chance = random.Random(0)
    words = f"{LEXICON['verbs']} {LEXICON['other_words'] * 3}".split()
    words += re.split(" ", "0 1 2 0.01 90 99999999999 times to on with and then while , it them @3 ²") * 12
    for _ in range(400):
        text = " ".join(chance.choices(words, k=chance.randint(1, 7)))
        sentence = parse_sentence(text)
        assert sentence.steps or sentence.unsupported, text
        assert plan(sentence).beats, text
        assert Sentence.from_json(json.loads(json.dumps(sentence.to_json()))) == sentence
