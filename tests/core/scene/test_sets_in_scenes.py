import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import trimesh

from core.base.errors import BadInput
from core.base.mesh_files.cache import mesh_file
from core.base.progress import finish
from core.body.build import build_body
from core.body.lookbook import find_look
from core.models.speaker.choose_actions import offer_weights
from core.scene.pipeline.perform import Moment
from core.scene.record.cast import Casting
from core.scene.staging.stage import opening_world, stage
from core.world.meshes import load_mesh
from core.world.move import Action, Move
from core.world.set_files import find_set, read_set, set_files, set_to_json
from core.world.solids import solids_of
from tests.scenes import make_scene, move, moves, reopen


@pytest.fixture
def cafe(path):
    with make_scene(path, set_name="cafe") as production:
        yield production


def world_of(production):
    return Moment.after(production._store, production._record.at).world


def act(production, actions, who=None):
    finish(production.write("Well.", actions, who=who))
    take = production.accept()
    if production.scene.can_commit:
        production.commit()
    return take


def arranged(production, change):
    finish(production.rearrange(change(finish(production.floor_plan()))))


def test_the_shipped_sets_say_where_their_seats_are():
    first, *others = set_files()
    assert first == "empty" and {"cafe", "living_room", "street", "kitchen", "park"} <= set(others)
    chair = next(each for each in set_to_json(find_set("Café"))["things"] if each["name"] == "chair")
    assert chair["position"][2] == chair["seat_height_m"] == 0.46


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('things = [{ kind = "chiar", at = [0, 0] }]', "'chair'"),
        ('things = [{ kind = "chair" }]', "things.1.at is missing"),
        ('things = [{ kind = "chair", at = [0, nan] }]', "things.1.at"),
        ('things = [{ kind = "cup", at = [0, 0], on = "table" }]', "on: "),
        ('things = [{ file = "piano.glb", at = [0, 0] }]', "piano.glb is missing"),
        ('lihgt = "night"', "'light'"),
        ("things = [", "is not a set"),
    ],
)
def test_a_wrong_set_names_the_cause(tmp_path, text, cause):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(BadInput, match=cause):
        read_set(file)


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_a_scene_keeps_its_own_copy_of_a_mesh(tmp_path, path, suffix):
    (folder := tmp_path / "mine").mkdir()
    trimesh.creation.box((1.4, 1.1, 0.6 + len(str(tmp_path)) / 1000)).export(folder / f"piano{suffix}")
    (folder / "room.toml").write_text(f'things = [{{ file = "piano{suffix}", at = [0, 2] }}]')
    (piano,) = (room := read_set(folder / "room.toml")).things
    assert (piano.name, piano.size[0], piano.size[2]) == ("piano", 1.4, 1.1)
    make_scene(path, set_name=room).close()
    shutil.rmtree(folder)
    mesh_file(piano.mesh).unlink()
    with reopen(path) as production:
        assert finish(production.floor_plan()).set == room
    assert len(load_mesh(piano.mesh).triangles) == 12


@pytest.mark.parametrize("name", ["cafe", "living_room", "street"])
def test_a_full_cast_opens_clear_of_the_furniture_and_each_other(name):
    world = opening_world(dict.fromkeys("abcdefgh", build_body(find_look("sam"))), find_set(name))
    places = np.array([each.place for each in world.people.values()])
    assert solids_of(world.set).clearance(places).min() >= 0.5
    assert np.sort(np.linalg.norm(places - places[:, None], axis=2), axis=1)[:, 1].min() >= 0.89


@pytest.mark.parametrize(
    ("text", "verbs", "args"),
    [
        ("takes a seat", ["sit"], {"on": "other_chair"}),
        ("sits on the stool", ["sit"], {"on": "stool"}),
        ("sits on the floor", ["sit"], {"stay": True}),
        ("hands her the book", ["pick_up", "give"], {"to": "Maya", "target": "book"}),
        ("shakes Maya's hand", ["shake_hands"], {"target": "Maya"}),
        ("puts a hand on her shoulder", ["touch"], {"target": "Maya"}),
        ("walks to the window", ["walk_to"], {"target": "window"}),
        ("glances at the menu", ["look_at"], {"target": "menu"}),
        ("storms out", ["exit"], {}),
    ],
)
def test_english_reaches_the_set(cafe, text, verbs, args):
    sentence = stage(Move("c1", "c2", None, "", (Action(text=text),)), world_of(cafe), cafe.scene.names)
    assert ([step.verb for step in sentence.steps], sentence.steps[-1].args) == (verbs, args)
    assert not sentence.unsupported


def test_what_the_set_forbids_is_owned_up_to(cafe):
    take = finish(cafe.write("Here.", "closes the door"))
    assert "the door is shut already" in take.sentence.unsupported[0]


def test_the_speaker_is_told_what_is_there_and_offered_only_what_can_be_done(cafe):
    act(cafe, "sits on the chair, then picks up the cup")
    finish(cafe.propose())
    cue = cafe.scripted.cues[-1]
    assert "counter" in cue.setting and cue.standing == "Sam is sitting on the chair and is holding the cup."
    offered = {each.english(cafe.scene.names) for each in offer_weights(cue, "c1")}
    assert {"sits on the stool", "picks up the mug", "shakes hands with Sam"} <= offered
    assert not {"sits on the chair", "picks up the cup"} & offered
    assert not any(each.startswith(("gives", "puts down")) for each in offered)
    cafe.accept(), cafe.commit(), finish(cafe.propose("Sam"))
    offered = {each.english(cafe.scene.names) for each in offer_weights(cafe.scripted.cues[-1], "c2")}
    assert {"gives the cup to Maya", "puts down the cup"} <= offered


def test_a_plan_places_people_before_the_scene_begins(cafe, path):
    arranged(
        cafe, lambda plan: plan.add("armchair", 1.5, -1.6).seat("Sam", "armchair").move("Maya", -1, -1, 90)
    )
    cafe.close()
    with reopen(path) as production:
        sam, maya = world_of(production).people.values()
        assert (sam.support, maya.place, round(np.degrees(maya.heading))) == ("armchair", (-1, -1), 90)
        assert not moves(production) and move(production).report.ok
        production.undo(), production.undo()
        assert world_of(production).set == find_set("cafe")


def test_later_they_walk_to_their_places_in_one_step_that_costs_no_turn(cafe):
    first = move(cafe)
    arranged(cafe, lambda plan: plan.mark("spot", 1, 1).move("Sam", 1.0, -1.5, 0))
    before, crossing = cafe.performances()
    assert np.allclose(crossing.clips["c1"].path[0], before.clips["c1"].path[-1], atol=0.01)
    assert np.allclose(crossing.clips["c1"].path[-1, :2], (1.0, -1.5), atol=0.15)
    assert cafe.scene.waiting == ("c2",) and crossing.end.set.marks["spot"] == (1, 1)
    finish(cafe.write("Again.", "nods", take=first))
    assert np.allclose(world_of(cafe).people["c1"].place, (1.0, -1.5), atol=0.15)
    cafe.undo(), cafe.undo()
    assert [each.id for each in moves(cafe)] == [first.id]


def test_a_plan_that_cannot_be_is_refused_and_changes_nothing(cafe):
    act(cafe, "sits on the chair")
    at = cafe._record.at
    for change, cause in (
        (lambda plan: plan.move("chair", 0, 0), "Sam is sitting on the chair"),
        (lambda plan: plan.seat("Maya", "chair"), "in the same place"),
        (lambda plan: plan.move("Maya", 1.4, 2.1), "Maya is standing in the counter"),
        (lambda plan: plan.add("lamp", 0, 0, name="maya"), "someone's name"),
        (lambda plan: plan.move("stol", 0, 0), "'stool'"),
    ):
        with pytest.raises(BadInput, match=cause):
            arranged(cafe, change)
    assert cafe._record.at == at


def test_what_is_on_a_table_goes_with_it(cafe):
    plan = finish(cafe.floor_plan())
    moved = plan.move("table", 0, -1.5)
    assert np.subtract(moved.where("cup"), plan.where("cup"))[:2] == pytest.approx((1.75, -2.45))
    assert moved.remove("table").set.thing("cup").position[2] == 0


def test_a_newcomer_waits_outside_and_walks_in(cafe):
    move(cafe)
    finish(cafe.add_character(Casting("Ada")))
    assert cafe.performance(move(cafe, "Maya")).on_stage == ["c1", "c2"]
    entrance = cafe.performance(take := move(cafe, "Ada"))
    assert take.program.beats[0].verb == "enter" and entrance.clips["c3"].path[0, 0] < -3.5
    assert entrance.end.people["c3"].present
    assert entrance.clips["c3"].path[round(entrance.speech.words[0].start_s * 24), 0] > -3.3


def test_someone_recast_keeps_their_seat_and_what_they_hold(cafe):
    act(cafe, "sits on the chair, then picks up the cup")
    finish(cafe.recast("Sam", "teenager"))
    sam = cafe.performance(move(cafe)).end.people["c1"]
    assert (sam.support, list(sam.holding.values())) == ("chair", ["cup"])


def test_someone_recast_on_the_floor_stays_down(production):
    act(production, "lies down")
    finish(production.recast("Sam", "teenager"))
    assert production.performance(move(production)).clips["c1"].posed.place("head")[0, 2] < 0.3


@pytest.mark.parametrize("was, now", [('"indoors"', '"disco"'), ("[0.44, 0.44, 0.88]", "[0.44, 1e30, 0.88]")])
def test_a_stored_set_that_was_tampered_with_is_called_damaged(path, was, now):
    make_scene(path, set_name="cafe").close()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE nodes SET data = replace(data, ?, ?)", (was, now))
    with reopen(path) as production, pytest.raises(BadInput, match="damaged"):
        finish(production.floor_plan())
