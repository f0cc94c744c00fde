"""Things that are held and used. `benchmarks/props.py` runs each verb from many starts."""

from dataclasses import replace
from functools import cache, reduce

import numpy as np
import pytest

from benchmarks.props import HELD, ROOM
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import from_quaternion, length
from core.checks.checker import check, rehearse
from core.motion.solve.arms.grips import FINGER, HOLDS, closed_on, digit_points, hand_length, in_hand
from core.motion.tracks.world_view import is_swung
from core.program.planning.planner import plan
from core.program.syntax.parse import read_program
from core.scene.staging.offers import offers
from core.scene.staging.placing import seated
from core.scene.staging.stage import as_asked, stage
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.pockets import is_pocketed
from core.world.props import prop_of
from core.world.serialize import pack, unpack
from core.world.set_files import ThingForm, with_thing
from core.world.speech import estimate_speech
from core.world.world import Presence, World
from render.sets.decor import pieces_of

ON_THE_TABLE = (
    "cup",
    "mug",
    "glass",
    "bottle",
    "phone",
    "book",
    "letter",
    "pen",
    "apple",
    "keys",
    "cigarette",
)
STAGE = reduce(
    with_thing,
    (
        ThingForm(kind="guitar", at=[2, -1]),
        ThingForm(kind="box", at=[2, -2]),
        *(
            ThingForm(kind=kind, at=[0.2 * (n % 6) - 0.5, 0.4 * (n // 6) - 0.55], on="table")
            for n, kind in enumerate(ON_THE_TABLE)
        ),
    ),
    ROOM,
)


def pair(look="sam", theirs=None, **own):
    me = Presence(build_body(find_look(look)), (0.3, -1.4), 0.0, name="Sam", **own)
    other = Presence(build_body(find_look("maya")), (0.3, -3.2), 3.1, name="Maya", holding=theirs or {})
    return World({"a": me, "b": other}, set=STAGE)


def program(beats):
    return read_program(f"neutral\n{beats}")


def play(world, beats, who="a", **more):
    performance, report = rehearse(program(beats), who, world, **more)
    assert report.ok, (report.errors, report.failed)
    return performance


@cache
def seated_drink():
    return play(seated(pair(holding={"L": "cup"}), "a", "armchair"), "drink")


def upright(track):
    return from_quaternion(track[:, 3:])[:, 2, 2]


@pytest.mark.parametrize("kind", HELD)
def test_fingers_lie_on_the_surface_and_not_inside_it(kind):
    prop = prop_of(with_thing(ROOM, ThingForm(kind=kind, at=[3, 0])).things[-1])
    body, touches = build_body(find_look("maya")), HOLDS[prop.grips["main"].hold]["touches"]
    (place, turn), turns = in_hand(body, prop, "main"), closed_on(body, prop, "main")
    points = np.array([digit_points(body, digit, turns[digit, None])[0, 4:] for digit in range(5)])
    gaps = prop.distances((points - place) @ turn).min(axis=1) - FINGER * hand_length(body)
    assert gaps.min() > -0.004
    assert np.sort(gaps)[1 if any(touches) else 0] < 0.006


def test_a_cup_is_upright_until_it_tips_at_the_lips():
    performance = seated_drink()
    track, mouth = performance.things["cup"], performance.clips["a"].posed.spot("mouth")
    turns = np.linspace(0, 2 * np.pi, 36)
    rim = np.c_[0.039 * np.cos(turns), 0.039 * np.sin(turns), np.full(36, 0.095)]
    gaps = length(track[:, None, :3] + rim @ from_quaternion(track[:, 3:]).swapaxes(1, 2) - mouth[:, None])
    assert gaps.min(axis=1)[upright(track) < np.cos(np.radians(40))].max() < 0.02
    assert upright(track)[gaps.min(axis=1) > 0.15].min() > np.cos(np.radians(15))


@pytest.mark.parametrize(
    ("where", "detail"),
    [
        (
            lambda posed: (posed.place("upperleg01.L") + posed.place("lowerleg01.L")) / 2,
            "into the left thigh",
        ),
        (lambda posed: np.add(STAGE.thing("side_table").position, [0, 0, 0.53]), "into the side table"),
    ],
)
def test_the_check_fails_a_cup_that_sinks_into_a_thigh_or_a_table(where, detail):
    performance = seated_drink()
    track = performance.things["cup"].copy()
    track[-4:, :3] = np.broadcast_to(where(performance.clips["a"].posed), (len(track), 3))[-4:]
    assert (
        detail
        in check(replace(performance, things={"cup": track}), program("drink")).failed["contacts"].detail
    )


def test_the_check_fails_a_cup_that_misses_the_lips():
    performance = seated_drink()
    things = {"cup": performance.things["cup"] - [0, 0, 0.04, 0, 0, 0, 0]}
    assert (
        "the cup misses"
        in check(replace(performance, things=things), program("drink")).failed["contacts"].detail
    )


def staged(world, text):
    """With a long line. Returns the performance, and from when to when the thing is at the head."""
    line = "I have been waiting all week for this, and now that it has come I hardly know what to say."
    sentence = stage(Move("a", "b", None, line, (Action(text=text),)), world, {"a": "Sam", "b": "Maya"})
    performance, report = rehearse(plan(sentence), "a", world, estimate_speech(line))
    assert report.ok, report.failed
    (goal,) = (each for each in performance.goals if each.kind == "use")
    return performance, goal.first / performance.fps, goal.last / performance.fps


@pytest.mark.parametrize("text", ["drinks", "drinks while speaking"])
def test_nobody_drinks_during_their_own_line(text):
    performance, first_s, _ = staged(pair(holding={"R": "cup"}), text)
    assert first_s > performance.speech.end_s


def test_a_caller_fetches_the_phone_turns_back_and_speaks_with_it_at_the_ear():
    performance, first_s, last_s = staged(pair(), "answers the phone")
    assert [each.verb for each in performance.spans] == ["pick_up", "turn", "phone", "say"]
    assert first_s - 0.1 < performance.speech.start_s < performance.speech.end_s < last_s


def test_a_pocketed_thing_is_hidden_and_stays_theirs():
    away = unpack(pack(play(pair(holding={"R": "keys"}), "pocket")), Performance)
    assert (away.end.people["a"].pockets, away.end.people["a"].holding) == (("keys",), {})
    seen = next(each for each in pieces_of(STAGE) if each.name == "keys").seen(away, ["a", "b"])
    assert seen[0] and not seen[-1]
    assert "in Sam's pocket" in rehearse(program("pick_up target=keys"), "b", away.end)[1].errors[0].message
    out = play(away.end, "step dir=left\ntake_out")
    assert is_pocketed(out, "keys")[: out.spans[0].end].all() and not is_pocketed(out, "keys")[-1]
    assert list(out.end.people["a"].holding.values()) == ["keys"]


def test_a_book_stays_open_between_moves_until_it_is_closed():
    opened = play(pair(holding={"R": "book"}), "open target=book").end
    assert is_swung(opened, STAGE.thing("book"))
    assert not is_swung(play(opened, "close target=book").end, STAGE.thing("book"))


def test_someone_seated_takes_a_thing_from_a_person_beside_them_without_getting_up():
    world = seated(pair(theirs={"R": "letter"}), "a", "chair")
    world = world.with_person("b", replace(world.people["b"], place=(-1.2, -0.95)))
    me = play(world, "take target=letter from=Maya").end.people["a"]
    assert (me.support, list(me.holding.values())) == ("chair", ["letter"])


def test_a_thrown_thing_falls_freely_and_is_caught():
    performance = play(pair(holding={"R": "apple"}), "throw to=Maya")
    assert list(performance.end.people["b"].holding.values()) == ["apple"]
    assert any((each.kind, each.subject) == ("haste", "throw") for each in performance.goals)
    (caught,) = (each.first for each in performance.goals if each.kind == "grip")
    track = performance.things["apple"][caught - 6 : caught]
    middles = track[:, :3] + from_quaternion(track[:, 3:]) @ prop_of(STAGE.thing("apple")).middle
    assert np.diff(middles[:, 2], 2) * 24**2 == pytest.approx(-9.81, abs=0.1)


def test_a_dropped_bottle_lies_on_the_floor_and_is_picked_up_upright():
    dropped = play(pair(holding={"R": "bottle"}), "drop")
    rests = dropped.things["bottle"][-1:]
    assert rests[0, 2] == pytest.approx(0.035, abs=0.003) and abs(upright(rests)[0]) < 0.01
    assert upright(play(dropped.end, "pick_up target=bottle").things["bottle"])[-1] > 0.97


def test_the_guitar_is_played_seated_with_both_hands():
    performance = play(seated(pair("maya", holding={"R": "guitar"}), "a", "chair"), "play")
    me = performance.end.people["a"]
    assert (me.support, me.holding) == ("chair", {"L": "guitar", "R": "guitar"})
    rises = np.diff(performance.clips["a"].posed.spot("palm.R")[30:100, 2]) > 0
    assert np.diff(rises).sum() >= 8


@pytest.mark.parametrize(
    ("beats", "why"),
    [
        ("drink target=book", "nobody can drink from the book"),
        ("pocket target=bottle", "the bottle does not fit in a pocket"),
        ("take_out target=keys", "Sam has not pocketed the keys"),
        ("throw target=guitar", "the guitar is too big to throw"),
        ("hide target=box", "the box is too big to hide"),
        ("fold target=book", "the book can't be folded"),
        ("take target=cup from=Maya", "Maya does not have the cup"),
        ("slide target=box", "the box is not standing on a table"),
    ],
)
def test_what_cannot_be_done_with_a_thing_is_refused_by_name(beats, why):
    assert why in rehearse(program(beats), "a", pair())[1].errors[0].message


def test_a_use_is_offered_only_to_whoever_could_and_should():
    def kinds(world):
        return {each.action.kind for each in offers(world, "a")}

    assert {"drink", "smoke", "write", "pour", "play"} <= kinds(pair())
    assert "open" in kinds(pair(holding={"R": "book"})) - kinds(pair())
    assert "smoke" not in kinds(pair("child"))
    assert not {"write", "play", "phone"} & kinds(pair(holding={"L": "cup", "R": "apple"}))
    assert not {"drink", "read", "pocket", "throw"} & kinds(replace(pair(), set=ROOM))


@pytest.mark.parametrize(
    ("text", "verb", "args"),
    [
        ("takes two sips of his coffee", "drink", {"target": "cup", "times": 2}),
        ("picks up the book and reads it", "read", {"target": "book"}),
        ("signs the letter", "write", {"target": "letter"}),
        ("answers the phone", "phone", {"target": "phone"}),
        ("strums a few chords", "play", {}),
        ("pours wine into the glass", "pour", {"into": "glass"}),
        ("slips the letter into his pocket", "pocket", {"target": "letter"}),
        ("takes the keys out of his pocket", "take_out", {"target": "keys"}),
        ("takes Maya's mug", "take", {"target": "mug", "from": "Maya"}),
        ("takes the cup", "pick_up", {"target": "cup"}),
        ("tosses Maya the apple", "throw", {"target": "apple", "to": "Maya"}),
        ("drops the keys on the table", "drop", {"target": "keys", "to": "table"}),
        *((text, None, {}) for text in ("drinks it in", "eats his words", "reads her face", "plays dumb")),
        *((text, None, {}) for text in ("drops the subject", "pours out his heart", "writes her off")),
    ],
)
def test_english_for_things_is_read_and_figures_of_speech_are_not(text, verb, args):
    world = pair(theirs={"R": "mug"}, pockets=("keys",))
    sentence = as_asked(Move("a", "b", None, "", (Action(text=text),)), world, {"a": "Sam", "b": "Maya"})
    assert [(each.verb, each.args) for each in sentence.steps[-1:]] == [(verb, args)] * bool(verb)
    assert bool(sentence.unsupported) == (verb is None)
