"""What a character knows: what it witnessed, its secret, and its private note. And that an exit lasts."""

import json
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.scene.record.cast import Casting
from core.scene.script import read_script
from core.world.move import Action
from tests.scenes import make_scene, move, moves, reopen

LEAVES = {"actions": (Action("exit"),)}


@pytest.fixture
def trio(path):
    """Sam has just left Maya and Jo."""
    with make_scene(path, ("Sam", "Maya", "Jo=woman")) as production:
        production.scripted.planned = [LEAVES]
        move(production)
        yield production


def movers(production):
    return [production.scene.names[take.who] for take in moves(production)]


def cues_of(production, who):
    return [cue for cue in production.scripted.cues if cue.who == who]


def test_a_secret_is_in_its_own_character_s_cues_only_and_is_kept(path):
    with make_scene(path) as production:
        production.set_secret("Sam", " He took the money. ")
        finish(production.add_character(Casting("Jo", "woman", secret="She saw it.")))
        finish(production.run(1))
        sam, maya, jo = production.scripted.cues
        assert [each.secret for each in (sam, maya, jo)] == ["He took the money.", "", "She saw it."]
        assert "money" not in repr([maya, jo]) and "saw it" not in repr([sam, maya])
        with pytest.raises(BadInput, match="A secret has at most 500"):
            production.set_secret("Sam", "x" * 501)
    with reopen(path) as production:
        assert [each.secret for each in production.scene.cast] == ["He took the money.", "", "She saw it."]


def test_a_note_is_private_and_lasts_for_one_move_with_its_rerolls_and_twin(path):
    with make_scene(path, ("Sam", "Maya:upbeat")) as production:
        production.note("maya", "confess")
        move(production)
        finish(production.propose())
        finish(production.reroll())
        assert finish(production.reroll(body_only=True)).note == "confess"
        take = production.accept()
        finish(production.run(2))
        finish(production.twin(take))
        assert [cue.note for cue in cues_of(production, "c2")] == ["confess", "confess", "", "confess"]
        assert "confess" not in repr([cues_of(production, "c1"), cues_of(production, "c2")[2]])


def test_a_note_waits_for_a_take_that_follows_it_also_after_reopening(path):
    with make_scene(path) as production:
        finish(production.propose())
        production.note("Sam", "confess")
        assert production.accept().note == ""
    with reopen(path) as production:
        assert production.scene.notes == {"c1": "confess"}
        finish(production.run(2))
        assert [take.note for take in moves(production)] == ["", "", "confess", ""]
        finish(production.delete(moves(production)[2]))
        assert production.scene.notes == {}


def test_a_note_can_be_replaced_taken_back_and_undone(production):
    with pytest.raises(BadInput, match="A note can't be empty"):
        production.note("Sam", " ")
    for text in ("confess", "lie", ""):
        production.note("Sam", text)
    assert production.scene.notes == {}
    assert (production.undo(), production.scene.notes) == ("a private note to Sam", {"c1": "lie"})


def test_whoever_leaves_gets_no_move_and_hears_nothing_until_a_note_calls_them_back(trio):
    trio.direct("The lights go out.")
    finish(trio.run(2))
    assert movers(trio) == ["Sam", "Maya", "Jo", "Maya", "Jo"] and trio.scene.outside == ("c1",)
    assert not any("c1" in (take.move.to, take.move.next) for take in moves(trio))
    trio.note("Sam", "apologise")
    back = move(trio, "Sam")
    assert trio.scripted.cues[-1].record == (moves(trio)[0].move,)
    assert (back.program.beats[0].verb, trio.scene.outside) == ("enter", ())
    finish(trio.run(2))
    assert cues_of(trio, "c1")[-1].record[:3] == tuple(
        each.move for each in moves(trio)[:1] + moves(trio)[5:7]
    )
    for who in trio.scene.names:
        for earlier, later in pairwise(cue.record for cue in cues_of(trio, who)):
            assert later[: len(earlier)] == earlier and len(later) > len(earlier)


def test_an_exit_is_undone_revised_and_left_behind_on_a_branch(trio):
    trio.undo()
    assert trio.scene.outside == ()
    trio.redo()
    finish(trio.run(1))
    assert trio.scene.waiting == ("c2", "c3")
    trio.branch_from(1)
    assert trio.scene.waiting == ("c1", "c2", "c3")
    trio.switch("main")
    finish(trio.write("I'll stay.", "nods", take=moves(trio)[0]))
    move(trio, "Sam")
    assert len(trio.scripted.cues[-1].record) == 3


def test_a_newcomer_has_heard_nothing_from_before_they_walk_in(production):
    move(production)
    finish(production.add_character(Casting("Jo", "woman")))
    move(production, "Maya")
    assert "c3" in production.scene.outside and "c3" in production.scene.waiting
    move(production)
    assert production.scripted.cues[-1].record == ("Jo joins the scene.",)


def test_a_script_brings_back_whoever_has_a_line(path):
    script = read_script("SAM: Bye. [Exits.]\nMAYA: Good.\nMAYA: Alone at last.\nSAM: My hat.\nMAYA: Oh.")
    with make_scene(path, (), script=script) as production:
        finish(production.run())
        assert [take.move.line for take in moves(production)] == [each.line for each in script.lines]
        assert [take.count("exit") - take.count("enter") for take in moves(production)] == [1, 0, 0, -1, 0]


def test_a_run_stops_when_everyone_has_left(production):
    production.scripted.planned = [LEAVES, LEAVES]
    with pytest.raises(BadInput, match="Everyone has left"):
        finish(production.run(3))
    assert production.scene.committed == 1


def test_the_model_can_be_kept_from_leaving(production):
    finish(production.propose())
    production.may_leave = False
    finish(production.reroll())
    offered = [{each.action.kind for each in cue.offers} for cue in production.scripted.cues]
    assert offered[0] - offered[1] == {"exit"}


def test_an_older_scene_learns_who_is_outside(path):
    with make_scene(path, ("Sam", "Maya", "Jo=woman")) as production:
        finish(production.rearrange(finish(production.floor_plan()).remove("Jo")))
        production.scripted.planned = [LEAVES]
        finish(production.run(1))
        finish(production.add_character(Casting("Kit", "man")))
        states = [node.state for node in production._store.ancestry(production._record.at)]
    assert (states[0].outside, states[0].gone, states[-2].outside) == (("c1", "c4"), ("c1",), ("c3",))
    with closing(sqlite3.connect(path)) as db, db:
        for number, data in db.execute("SELECT id, data FROM nodes").fetchall():
            node = json.loads(data)
            del node["state"]["outside"], node["state"]["gone"], node["state"]["notes"]
            db.execute("UPDATE nodes SET data = ? WHERE id = ?", (json.dumps(node), number))
        db.execute("DROP TABLE screenplays")
        db.execute("PRAGMA user_version = 1")
    with reopen(path) as production:
        assert [node.state for node in production._store.ancestry(production._record.at)] == states
