"""Right clips pass and wrong clips fail, for each kind of ask."""

from functools import cache

import pytest

from core.lab.judge.asks import MOVEMENT_WAYS, Ask
from core.lab.judge.verdict import judge
from core.motion.compiler import compile_program
from core.world.world import LONE, World
from tests.rehearsal import body, program


@cache
def clip(beats, look="sam", plan="neutral"):
    """Beats are parted by " | ", and a pose's keys by " / "."""
    lines = beats.replace(" / ", "\n ").split(" | ")
    return compile_program(program(*lines, plan=plan), LONE, World.of_one(body(look))).clips[LONE]


def asks(text):
    """Such as "walk left metres=2, with gesture wave"."""
    found = []
    for words in (each.split() for each in text.split(", ") if each):
        together = words[0] == "with"
        do, *way = (word for word in words[together:] if "=" not in word)
        fields = dict(word.split("=") for word in words if "=" in word)
        if "at" in fields:
            fields["at"] = fields["at"].split(",")
        found.append(Ask(do=do, way=next(iter(way), None), together=together, **fields))
    return found


# A program, what it does, and what it does not do. " or " parts the readings.
CASES = [
    (
        "walk distance=2",
        "walk or walk metres=2 or walk ahead steps=3 or walk at=2,0 or walk seconds=2",
        "walk metres=2.4 or walk metres=1.6 or walk steps=6 or walk steps=2 or walk left or walk at=2,0.5"
        " or run or walk pace=slow or walk pace=fast or walk seconds=6 or walk home or idle or jump or turn",
    ),
    ("walk distance=0.5", "walk steps=1", "walk steps=2 or idle"),
    ("walk distance=2 speed=0.6", "walk pace=slow", "walk pace=fast"),
    ("walk distance=2 speed=1.8", "walk pace=fast", "walk pace=slow or run"),
    ("run distance=5", "run metres=5 or run steps=4", "walk or run metres=4 or run pace=slow or jump"),
    ("run distance=8 speed=1.8", "run pace=slow", "run pace=fast or walk"),
    ("run distance=5 speed=5", "run pace=fast", "run pace=slow"),
    (
        "walk_to left=2",
        "walk left metres=2 or walk at=0,2 or turn left, walk",
        "walk or walk right or walk ahead_left or walk at=0,-2 or walk, turn left",
    ),
    (
        "walk_to ahead=2 right=1.1",
        "walk at=2,-1.1 or walk ahead_right",
        "walk ahead_left or turn right, walk",
    ),
    (
        "walk distance=2 | walk_to target=0,0",
        "walk, walk home or walk, walk behind metres=2 or walk, turn around, walk",
        "walk or walk, walk or walk home",
    ),
    (
        "walk distance=2 | walk distance=1",
        "walk metres=2, walk metres=1 or walk metres=3 or walk, walk",
        "walk metres=2 or walk metres=2, walk metres=2",
    ),
    (
        "turn deg=90 | walk distance=1 | turn deg=-45",
        "turn left, walk metres=1, turn deg=-45",
        "turn left, walk or turn right, walk, turn left or walk, turn left, turn right",
    ),
    (
        "turn deg=-90",
        "turn or turn right or turn deg=-90 or turn right deg=-90",
        "turn left or turn deg=90 or turn deg=-60 or turn around or turn pace=slow or look right"
        " or walk right",
    ),
    ("turn deg=90 @0 34", "turn left pace=slow", "turn left pace=fast"),
    (
        "turn deg=180",
        "turn around or turn deg=-180 or turn left deg=180",
        "turn right deg=-180 or turn left or turn spin",
    ),
    (
        "turn deg=-180 | turn deg=-180",
        "turn spin or turn deg=360 or turn around, turn around",
        "turn around or turn left deg=360 or turn spin times=2",
    ),
    ("turn deg=180 | turn deg=-180", "turn around, turn around", "turn spin"),
    (
        "jump height=0.4 distance=1",
        "jump or jump height=0.4 metres=1",
        "jump height=0.2 or jump metres=0.5 or jump times=2 or walk or run or crouch",
    ),
    ("jump height=0.1 | jump height=0.1", "jump times=2 or jump, jump", "jump or jump times=3"),
    ("crouch", "crouch or crouch, stand", "kneel or sit or lie or stand or jump or crouch times=2"),
    ("crouch | crouch", "crouch times=2", "crouch or crouch times=3"),
    ("kneel stay=true", "kneel", "crouch or sit or kneel, stand"),
    ("sit @0 150", "sit or sit seconds=5", "crouch or kneel or lie or sit seconds=1 or sit seconds=12"),
    ("lie stay=true | stand", "lie, stand", "sit or sit, stand or stand, lie"),
    ("kneel stay=true | sit stay=true", "kneel, sit", "sit, kneel or sit or kneel"),
    ("idle @0 72", "idle or idle seconds=3", "idle seconds=1 or idle seconds=6 or walk or gesture nod"),
    (
        "walk distance=1 | idle +b0 48 | jump",
        "walk, idle seconds=2, jump",
        "walk, idle seconds=5, jump or walk, jump, idle or idle, walk, jump",
    ),
    ("gesture name=wave | gesture name=bow", "gesture wave, gesture bow", "gesture wave, idle, gesture bow"),
    (
        "look_at left=3 ahead=1",
        "look left or look at=1,3,1.6 or head left",
        "look right or look up or look ahead_left or look at=3,1,1.6 or turn left or idle",
    ),
    ("look_at right=2 ahead=4", "look ahead_right", "look right or look ahead_left"),
    ("look_at ahead=1.5 height=3", "look up", "look down"),
    ("turn deg=90 | look_at left=1.5 height=0.3", "turn left, look down", "turn left, look left"),
    (
        "point_at left=4 ahead=1 side=L",
        "point left or point side=L at=1,4,1.4",
        "point right or point ahead or point side=R or point at=4,1,1.4 or reach left or look left",
    ),
    ("point_at ahead=1.2 height=3", "point up", "point down or point ahead"),
    (
        "reach ahead=0.6 right=0.2 height=1.3",
        "reach ahead side=R or reach at=0.6,-0.2,1.3",
        "reach up or reach left or reach side=L or reach at=0.6,-0.2,1.1 or point ahead",
    ),
    (
        "hand side=L shape=fist @0 36",
        "hand fist side=L",
        "hand fist side=R or hand fist side=both or hand open",
    ),
    ("hand side=both shape=fist @0 36", "hand fist side=both", "hand fist side=L"),
    (
        "hand side=R shape=fist @0 24 | hand side=R shape=open +b0 24",
        "hand fist, hand open",
        "hand open, hand fist",
    ),
    ("express keys=smile:0.8 @0 72", "face smile seconds=3", "face smile seconds=1 or face smile times=2"),
    (
        "pose / at 20 arm.L dir up / at 40 trunk side right",
        "arm up side=L, trunk right or arm up, with trunk right",
        "arm up side=R, trunk right or arm up side=both, trunk right or trunk right, arm up"
        " or arm up, trunk left or arm up or trunk right",
    ),
    ("pose / at 20 arm.L dir up; trunk side right", "arm up, with trunk right", "trunk right, arm up"),
    (
        "pose / at 20 arm.R dir up / at 40 arm.R dir down / at 60 arm.R dir up",
        "arm up times=2 or arm up, arm down, arm up",
        "arm up or arm up times=3",
    ),
    ("pose / at 20 arm.L dir out; arm.R dir out", "arm out side=both", "arm out side=L or arm up side=both"),
    ("pose / at 20 shoulders up", "shoulders", "gesture shrug or idle"),
    ("pose / at 20 head turn left", "look left", "look right or gesture shake_head or gesture look_around"),
    ("gesture name=raise_hand side=L", "arm up side=L", "arm up side=R or arm forward"),
    ("gesture name=tilt_head", "head tilt_right", "head tilt_left"),
    (
        "gesture name=wave side=L times=2",
        "gesture wave or gesture wave side=L times=2",
        "gesture wave side=R or gesture wave times=3 or gesture wave times=1 or gesture wave side=both",
    ),
    ("gesture name=bow | idle +b0 12 | gesture name=bow", "gesture bow times=2", "gesture bow"),
    ("gesture name=bow @0 80", "gesture bow pace=slow", "gesture bow pace=fast"),
    ("gesture name=bow @0 30", "gesture bow pace=fast", "gesture bow pace=slow"),
    (
        "gesture name=wave | gesture name=nod",
        "gesture wave, gesture nod",
        "gesture nod, gesture wave or gesture wave, with gesture nod or gesture wave or gesture nod"
        " or gesture wave, gesture nod, jump",
    ),
    (
        "walk distance=3 | gesture name=wave @5 | express keys=smile:0.8 @0 60",
        "walk, with gesture wave, with face smile or gesture wave, with walk",
        "walk, gesture wave or gesture wave, walk or walk or gesture wave",
    ),
    ("gesture name=stretch | gesture name=rub_neck", "gesture stretch, gesture rub_neck", "gesture stretch"),
    ("gesture name=wave | pose / at 20 arm.R dir out", "gesture wave, arm out", "gesture wave"),
    (
        "look_at ahead=1.5 height=3 | point_at ahead=1.2 height=3",
        "look up, point up",
        "look up or point up, look down",
    ),
    ("turn deg=90 | walk_to behind=2", "turn left, walk left", "turn left, walk or turn left, walk right"),
    ("sit stay=true | idle +b0 72 | stand", "sit, idle seconds=3, stand", "sit, idle seconds=8, stand"),
    ("walk distance=1 | gesture name=clap", "walk, gesture clap", "walk, with gesture clap"),
    ("kneel stay=true | gesture name=wave", "kneel, gesture wave or kneel, with gesture wave", "kneel"),
]


@pytest.mark.parametrize(("beats", "right", "wrong"), CASES, ids=[case[0] for case in CASES])
def test_a_clip_meets_what_it_does_and_nothing_else(beats, right, wrong):
    assert {text: found for text in right.split(" or ") if (found := judge(clip(beats), asks(text)))} == {}
    assert [text for text in wrong.split(" or ") if not judge(clip(beats), asks(text))] == []


def held(words):
    return f"pose / at 20 {words}"


ARMS = {way: f"dir {way}" for way in ("up", "forward", "out", "across", "back")}
ARMS |= {way: f"level {way}" for way in ("head", "chest", "waist")} | {"bent": "elbow bent"}
HEADS = {"left": "turn left", "right": "turn right", "up": "pitch up", "down": "pitch down"}
HEADS |= {"tilt_left": "tilt left", "tilt_right": "tilt right"}
TRUNKS = {"forward": "bend forward", "back": "bend back", "left": "side left", "right": "side right"}
TRUNKS |= {"twist_left": "twist left", "twist_right": "twist right"}
FAMILIES = {
    "arm": {way: held(f"arm.R {words}") for way, words in ARMS.items()},
    "head": {way: held(f"head {words}") for way, words in HEADS.items()},
    "trunk": {way: held(f"trunk {words}") for way, words in TRUNKS.items()},
    "touch": {way: held(f"arm.R hand {way}") for way in MOVEMENT_WAYS["touch"] if "." not in way},
    "face": {way: f"express keys={way}:0.8" for way in MOVEMENT_WAYS["face"]},
    "gesture": {way: f"gesture name={way}" for way in MOVEMENT_WAYS["gesture"]},
}
# What was done, and what else it truly shows.
LOOK_ALIKES = {
    ("arm", "forward"): ["chest"],
    ("arm", "out"): ["chest"],
    ("arm", "across"): ["bent", "chest"],
    ("arm", "back"): ["chest"],
    ("arm", "chest"): ["bent"],
    ("arm", "head"): ["bent"],
    ("arm", "bent"): ["chest", "forward"],
    ("touch", "face"): ["forehead", "mouth"],
    ("touch", "mouth"): ["chin", "face"],
    ("touch", "forehead"): ["face"],
    ("touch", "chin"): ["mouth"],
    ("face", "sad"): ["frown"],
    ("face", "angry"): ["frown"],
    ("face", "surprised"): ["brows_up"],
    ("face", "afraid"): ["brows_up"],
}


@pytest.mark.parametrize("do", FAMILIES)
def test_each_way_meets_its_own_ask_and_no_other(do):
    family = FAMILIES[do]
    met = {
        done: {way for way in family if not judge(clip(beats), [Ask(do=do, way=way)])}
        for done, beats in family.items()
    }
    assert met == {done: {done, *LOOK_ALIKES.get((do, done), ())} for done in family}


@pytest.mark.parametrize("name", MOVEMENT_WAYS["gesture"])
def test_a_gesture_is_known_when_small_and_on_the_move_and_is_noticed_when_not_asked(name):
    walking = clip(f"walk distance=3 | gesture name={name} side=L amount=0.6 @5", "maya", "happy at 1: walks")
    assert judge(walking, asks(f"walk, with gesture {name} side=L")) == ()
    assert judge(walking, asks("walk"))


@pytest.mark.parametrize("name", ["wave", "nod", "shake_head", "clap", "beckon", "cheer", "rub_neck"])
def test_repeats_are_counted(name):
    done = clip(f"gesture name={name} times=5")
    assert [n for n in range(1, 9) if not judge(done, asks(f"gesture {name} times={n}"))] == [5]


@pytest.mark.parametrize("mood", ["sneaky", "exhausted", "angry", "sad"])
def test_a_mood_is_not_taken_for_an_action(mood):
    done = clip("walk distance=2 | turn deg=90 | run distance=3 | jump | sit", "child", f"{mood} at 1: moves")
    assert judge(done, asks("walk, turn left, run, jump, sit")) == ()


@pytest.mark.parametrize(
    ("beats", "text", "words"),
    [
        ("walk distance=2", "walk at=0.6,0", "ends 1.4 m from where it should"),
        ("walk distance=2", "walk, arm up side=L", "not seen: arm up (left)"),
        ("walk distance=2", "", "walks 2.0 m, which was not asked"),
        ("gesture name=wave side=L times=2", "gesture wave times=3", "does it twice, not 3 times: wave"),
        ("gesture name=wave | gesture name=nod", "gesture nod, gesture wave", "out of order: nod, then wave"),
    ],
)
def test_the_verdict_says_what_is_wrong(beats, text, words):
    assert judge(clip(beats), asks(text)) == (words,)


def test_a_clip_of_one_frame_does_nothing():
    assert judge(clip("idle")[:1], asks("gesture nod")) == ("not seen: nod",)
