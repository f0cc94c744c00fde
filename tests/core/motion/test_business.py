"""Verbs one after another, with full hands and from seats. `benchmarks/business.py` has many more starts."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.business import holding, keeps_seats, sitting
from benchmarks.props import ROOM
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.motion.passes import Actor
from core.motion.schedule import schedule
from core.motion.tracks.world_view import is_swung
from core.program.moods import NEUTRAL
from core.program.syntax.parse import read_program
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import as_asked
from core.world.move import Action, Move
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.things import Set
from grammars.shorthand import OPTIONS

AT_THE_COUNTER, MID_FLOOR, AT_THE_TABLE = (
    Position(1.7, 1.65, 180),
    Position(1.2, -1, 90),
    Position(seat="chair"),
)


def pair(stage, place):
    bodies = {"a": build_body(find_look("sam")), "b": build_body(find_look("maya"))}
    world = opened(bodies, stage, {"a": place, "b": Position(0, -1.5, 90)})
    return replace(world, people={who: replace(each, name=who.upper()) for who, each in world.people.items()})


def kitchen(place, **own):
    world = pair(find_set("kitchen"), place)
    return world.with_person("a", replace(world.people["a"], **own))


def planned(world, beats):
    """The first pass alone, which says what ends where."""
    sheet = Actor(read_program(f"neutral\n{beats}"), "a", world, dict(NEUTRAL)).sheet
    schedule(sheet)
    return sheet


def play(world, beats):
    performance, report = rehearse(read_program(f"neutral\n{beats}"), "a", world)
    assert report.ok, (report.errors, report.failed)
    return performance


def steps(world, text):
    sentence = as_asked(Move("a", "b", None, "", (Action(text=text),)), world, {"a": "A", "b": "B"})
    return [(step.verb, step.args) for step in sentence.steps]


@pytest.mark.parametrize(
    ("place", "before", "beats", "after", "pocketed"),
    [
        (AT_THE_COUNTER, {}, "pour\ndrink", {"glass"}, []),
        (AT_THE_COUNTER, {}, "pour\ndrink target=bottle", {"bottle"}, []),
        (AT_THE_COUNTER, {"R": "mug", "L": "letter"}, "pick_up target=glass", {"glass", "mug"}, []),
        (MID_FLOOR, {"R": "mug", "L": "letter"}, "exit", {"mug"}, ["letter"]),
        (MID_FLOOR, {"R": "mug", "L": "letter"}, "touch target=B", {"mug"}, ["letter"]),
        (AT_THE_TABLE, {"R": "letter"}, "gesture name=face_in_hands", set(), []),
        (AT_THE_TABLE, {"R": "letter"}, "gesture name=shrug", {"letter"}, []),
    ],
)
def test_a_hand_is_freed_in_the_easiest_way(place, before, beats, after, pocketed):
    scenery = planned(kitchen(place, holding=before), beats).scenery
    assert (set(scenery.holding.values()), scenery.pockets["a"]) == (after, pocketed)


def test_both_change_hands_to_shake():
    world = holding(pair(Set(), MID_FLOOR), "mug", "letter")
    end = play(world, "shake_hands target=B").end
    assert [each.holding for each in end.people.values()] == [{"L": "mug"}, {"L": "letter"}]


def test_with_nowhere_to_put_a_mug_a_hug_is_one_armed():
    performance = play(holding(pair(Set(), MID_FLOOR), "mug"), "hug target=B")
    assert [goal.subject for goal in performance.goals if goal.kind == "meet" and not goal.who] == ["palm.L"]


def test_someone_whose_hands_are_full_puts_a_thing_on_the_floor_to_take_what_is_given():
    _, taker = play(holding(pair(Set(), MID_FLOOR), "keys", "apple bag"), "give to=B").end.people.values()
    assert "keys" in taker.holding.values() and len(taker.holding) == 2


@pytest.mark.parametrize(("how", "beats"), [("beside", "give to=B\nhug target=B"), ("across", "give to=B")])
def test_two_who_sit_keep_their_seats(how, beats):
    performance = play(sitting(how, "keys", "", 6), beats)
    them = performance.end.people["b"]
    assert keeps_seats(performance) and "keys" in (*them.holding.values(), *them.pockets)


def test_a_drink_is_to_hand_when_they_sit():
    world = pair(with_thing(ROOM, ThingForm(kind="mug", at=[-0.46, -0.4], on="table")), Position(-2.6, 0.2))
    assert steps(world, "sits")[0] == ("sit", {"on": "armchair"})
    assert steps(world, "sits, then drinks")[0] == ("sit", {"on": "chair"})
    assert steps(world, "sits in the armchair, then drinks")[0] == ("sit", {"on": "armchair"})
    sheet = planned(world, "sit on=armchair\ndrink")
    assert [name for _, name in sheet.footwork.postures] == ["stand", "seat"]


def test_whoever_gets_up_for_a_thing_close_by_sits_down_again():
    sheet = planned(kitchen(AT_THE_TABLE), "read target=letter")
    assert [name for _, name in sheet.footwork.postures][-3:] == ["seat", "stand", "seat"]


def test_a_letter_stays_folded_and_hidden_until_it_is_read():
    def behind_m(world):
        return world.people["a"].to_own(world.things["letter"][:3])[1]

    hidden = play(play(holding(pair(Set(), MID_FLOOR), "letter"), "fold\nhide").end, "idle 12").end
    letter = hidden.set.thing("letter")
    assert behind_m(hidden) > 0.12 and is_swung(hidden, letter)
    read = play(hidden, "read 16").end
    assert behind_m(read) < -0.15 and not is_swung(read, letter)
    assert np.allclose(read.things["letter"], read.things["letter flap"])


def test_hiding_and_folding_are_read_only_of_things_and_no_animator_writes_them():
    world = pair(with_thing(Set(), ThingForm(kind="letter", at=[0, 1])), MID_FLOOR)
    assert steps(world, "hides the letter behind his back") == [("hide", {"target": "letter"})]
    assert steps(world, "picks up the letter and folds it")[1] == ("fold", {"target": "letter"})
    assert [verb for verb, _ in steps(world, "folds his arms")] == ["gesture"]
    assert not steps(world, "hides a smile") and not {"hide", "fold"} & set(OPTIONS)


def test_two_who_hug_on_a_seat_end_with_room_between_them():
    performance, _ = rehearse(read_program("neutral\nhug target=B"), "a", sitting("beside", "", "", 0))
    hips = [clip.posed.place("root")[:, :2] for clip in performance.clips.values()]
    apart = np.linalg.norm(hips[0] - hips[1], axis=1)
    assert apart[-1] > apart.min() + 0.12
