import itertools
import math
import random
from dataclasses import replace

import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.program.planning.floor import along, bearing, distance, gap
from core.program.planning.planner import plan
from core.scene.staging.placing import waiting_outside
from core.scene.staging.stage import opening_world, stage
from core.world.move import Action, Move
from core.world.world import Presence, World
from grammars.vocabulary import ACTIONS, POSTURES

NAMES = dict(zip("abcdefgh", ["Sam", "Maya", "Old Tom", "Pat", "Ines", "Bo", "Zoë", "Li"], strict=True))


@pytest.fixture(scope="module")
def body():
    return build_body(find_look("sam"))


def opening(body, count):
    return opening_world(dict.fromkeys(list(NAMES)[:count], body))


def staged(world, *actions, to="b"):
    chosen = [Action(each, to) if each in ACTIONS else Action(text=each) for each in actions]
    return stage(Move("a", to, None, "Hello.", tuple(chosen)), world, NAMES)


def facing_away(body, posture="stand"):
    return World({"a": Presence(body, posture=posture), "b": Presence(body, (2.0, 0.5))})


def followed(sentence, person):
    """Where the steps leave someone, and each straight walk on the way, in the world."""
    place, heading, posture, walks = person.place, math.degrees(person.heading), person.posture, []
    for step in sentence.steps:
        if step.verb in POSTURES:
            posture = step.verb
        elif step.verb == "turn":
            assert posture == "stand"
            heading += step.args["deg"]
        elif step.verb.startswith(("walk", "run")):
            assert posture == "stand"
            target = step.args.get("target")
            end = (
                tuple(person.to_world((*target, 0))[:2])
                if target
                else along(place, heading, step.args["distance"])
            )
            walks.append((place, end))
            place, heading = end, bearing(place, end)
    return replace(person, place=place, heading=math.radians(heading), posture=posture), walks


def test_two_people_open_1_4_m_apart_and_cheated_to_the_front(body):
    a, b = opening(body, 2).people.values()
    assert distance(a.place, b.place) == pytest.approx(1.4)
    for one, other in ((a, b), (b, a)):
        assert 10 < abs(one.bearing((*other.place, 0))) < 30
        assert abs(math.degrees(one.heading)) < 80


@pytest.mark.parametrize("count", range(3, 9))
def test_more_open_on_an_arc_with_no_back_to_the_front(body, count):
    people = list(opening(body, count).people.values())
    assert [distance(a.place, b.place) for a, b in itertools.pairwise(people)] == pytest.approx(
        [1.4] * (count - 1)
    )
    assert all(abs(math.degrees(each.heading)) < 80 for each in people)


def test_newcomers_wait_apart_out_of_sight_and_move_nobody(body):
    world = World({})
    for who in NAMES:
        before, world = world, waiting_outside(world, who, body)
        assert all(world.people[name] is each for name, each in before.people.items())
    assert min(distance(a.place, b.place) for a, b in itertools.combinations(world.people.values(), 2)) > 0.7
    assert not any(each.present or abs(each.place[0]) < 5 for each in world.people.values())


@pytest.mark.parametrize(("off", "turns"), [(29, False), (31, True), (-170, True)])
def test_the_30_degree_rule(body, off, turns):
    world = World({"a": Presence(body), "b": Presence(body, along((0, 0), off, 1.5))})
    sentence = staged(world, "nod")
    assert [step.verb for step in sentence.steps] == ["turn"] * turns + ["gesture"]
    assert abs(followed(sentence, world.people["a"])[0].bearing((*world.people["b"].place, 0))) <= 30


@pytest.mark.parametrize("action", ["approach", "Sam wlaks over to Maya"])
def test_an_approach_stops_1_2_m_short_and_is_said_in_the_own_frame(body, action):
    world = World({"a": Presence(body, (1.0, 1.0), math.pi / 2), "b": Presence(body, (3.4, 1.0))})
    assert staged(world, action).english == "walks to a spot 1.2 m ahead"


def test_an_approach_goes_round_whoever_is_between(body):
    places = {"a": (-2.0, 0.0), "b": (2.0, 0.0), "c": (-0.5, 0.0)}
    world = World({who: Presence(body, place) for who, place in places.items()})
    me, walks = followed(staged(world, "approach"), world.people["a"])
    assert distance(me.place, places["b"]) == pytest.approx(1.2, abs=0.02)
    assert min(gap(places["c"], *walk) for walk in walks) > 0.6


def test_someone_who_is_down_looks_and_stays_down_until_they_walk(body):
    world = facing_away(body, "sit")
    for action in ("wave", "turn_to", "turn_away", "turns around", "sit", "point_at", "reach_to"):
        assert followed(staged(world, action), world.people["a"])[0].posture == "sit"
    assert staged(world, "wave").steps[0].verb == "look_at"
    assert [step.verb for step in staged(world, "approach").steps] == ["stand", "walk_to"]
    assert staged(opening(body, 2), "kneel").steps[0].args == {"stay": True}


def test_a_face_goes_with_the_action_beside_it(body):
    assert staged(opening(body, 2), "smile", "wave").english == "smiles and meanwhile waves"


def test_free_text_may_name_anyone(body):
    world = opening(body, 4)
    sentence = staged(world, "points at old tom with his left hand")
    point = next(step for step in sentence.steps if step.verb == "point_at")
    assert not sentence.unsupported
    assert point.args["side"] == "L"
    assert distance(world.people["a"].to_world(point.args["target"]), world.people["c"].place) < 0.2
    assert "Pat" in staged(world, "tickles Pat").unsupported[0]


def test_a_step_closer_goes_to_the_addressee_and_a_step_back_keeps_facing_them(body):
    world = facing_away(body)
    me, _ = followed(staged(world, "takes a step closer"), world.people["a"])
    assert distance(me.place, (2.0, 0.5)) == pytest.approx(distance((0, 0), (2.0, 0.5)) - 0.65, abs=0.03)
    back = staged(opening(body, 2), "steps back")
    assert ([step.verb for step in back.steps], len(back.unsupported)) == (["step"], 0)


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("sits and doesn't move", ["sit", "idle"]),
        ("kneels and does not move", ["kneel", "idle"]),
        ("is about to leave", ["say"]),
        ("Sam watches Maya leave.", ["look_at"]),
        ("lets Maya sit", ["say"]),
        ("tells her to kneel", ["say"]),
        ("waits for Maya to sit down", ["idle"]),
        ("Sam nods and Maya jumps and leaves", ["gesture"]),
        ("Sam nods as she leaves", ["gesture"]),
        ("takes Maya's cup", ["say"]),
        ("punches Maya", ["say"]),
        ("Sam is lying.", ["say"]),
        ("Sam nods and Lena jumps", ["gesture"]),
    ],
)
def test_nobody_does_what_is_denied_or_what_another_does(body, text, verbs):
    sentence = staged(opening(body, 2), text)
    assert [step.verb for step in sentence.steps] == verbs
    assert "@" not in "".join(sentence.unsupported)


@pytest.mark.parametrize("text", ["doesn't look at Maya", "avoids her eyes", "nods, not looking at her"])
def test_someone_who_does_not_look_keeps_their_eyes_away_for_the_whole_line(body, text):
    steps = staged(facing_away(body), text).steps
    assert "turn" not in [step.verb for step in steps]
    assert steps[-1].verb == "look_at" and steps[-1].args["target"][0] < 0 and steps[-1].seconds > 2


def test_someone_who_does_not_move_is_not_turned_to_the_addressee(body):
    assert staged(facing_away(body), "nods").steps[0].verb == "turn"
    assert [step.verb for step in staged(facing_away(body), "doesn't move").steps] == ["idle"]


def test_walking_past_someone_ends_on_their_far_side(body):
    world = opening(body, 2)
    me, _ = followed(staged(world, "walks past Maya"), world.people["a"])
    assert me.place[0] > world.people["b"].place[0]


def test_a_written_walk_stops_before_someone_and_says_so(body):
    world = World({"a": Presence(body), "b": Presence(body, (0.0, -2.0))})
    sentence = staged(world, "walks 5 m")
    assert sentence.steps[0].args["distance"] < 1.2
    assert "in the way" in sentence.unsupported[0]


@pytest.mark.parametrize(("count", "posture"), list(itertools.product((1, 2, 8), ("stand", "lie"))))
def test_every_action_gives_a_program(body, count, posture):
    world = opening(body, count)
    world = world.with_person("a", replace(world.people["a"], posture=posture))
    for kind in ACTIONS:
        sentence = staged(world, kind, to="b" if count > 1 else None)
        assert not sentence.unsupported
        assert 1 <= len(plan(sentence).beats) <= 8


@pytest.mark.parametrize("count", [2, 3, 8])
def test_over_many_turns_nobody_collides_or_drifts_off(body, count):
    chance, world = random.Random(count), opening(body, count)
    kinds = ["approach", "run_up", "walk_away", "walk_away", "pace", "turn_away", "sit", "nod"]
    for _ in range(500):
        who, to = chance.sample(list(world.people), 2)
        move = Move(who, to, None, "Well.", tuple(Action(kind, to) for kind in chance.sample(kinds, 2)))
        me, walks = followed(stage(move, world, NAMES), world.people[who])
        others = [each.place for name, each in world.people.items() if name != who]
        assert all(gap(other, *walk) > 0.6 for other in others for walk in walks)
        assert distance(me.place, (0, 0)) < (2.3 if count == 2 else 5)
        world = world.with_person(who, me)
