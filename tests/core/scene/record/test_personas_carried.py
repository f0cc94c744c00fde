"""Two personas at once, a scene's own copy of them, and directing with the guards off."""

import struct
from dataclasses import replace

import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.models.messages.guards import Guards
from core.models.personas.catalog import own_file, save_persona
from core.models.personas.lookup import push_for
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron, Vector
from core.models.weights.profiles import find_profile
from core.scene.record.cast import Casting
from core.scene.record.doses import Steering, parse_steering
from tests.scenes import make_scene, moves, reopen

SMALL = find_profile().speaker
OWN = Persona("own", (Vector(9, struct.pack("<960f", *range(960))),), 0.3)


@pytest.mark.parametrize(
    ("text", "steering"),
    [
        ("", Steering()),
        ("upbeat@0,4 + poetic", Steering("upbeat", 0.4, "poetic")),
        ("upbeat@-0.4+poetic@−0,2", Steering("upbeat", -0.4, "poetic", -0.2)),
        ("L3N4-@-1+poetic@+.2", Steering("L3N4-", -1, "poetic", 0.2)),
        ("L24N1825+", Steering("L24N1825+")),
        ("L24N1825++l3n4-@1", Steering("L24N1825+", None, "l3n4-", 1)),
        ("L24N1825+@0.2+L3N4+~2", Steering("L24N1825+", 0.2, "L3N4+~2")),
    ],
)
def test_a_plus_joins_two_personas_unless_it_is_a_neuron_s_own(text, steering):
    assert parse_steering(text) == steering


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bleak+curt+ornate", "at most two"),
        ("bleak+", "no persona beside"),
        ("bleak+Bleak", "twice"),
        ("bleak+x", "unknown"),
    ],
)
def test_a_bad_pair_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        parse_steering(text).checked(SMALL)


def test_a_negative_dose_is_stored_and_pushes_the_other_way(path):
    with make_scene(path, ("Sam:L3N4+@-0.3", "Maya:upbeat@-0")) as production:
        take = finish(production.propose())
        assert finish(production.twin()).dose == 0
    with reopen(path) as production:
        assert production.take(take.id).push.to_json() == [{"neuron": "L3N4+", "dose": -0.3}]
        assert [each.steering.text() for each in production.scene.cast] == ["L3N4+ -0.30", "upbeat 0.00"]


def test_two_personas_add_up_and_each_keeps_its_dose(path):
    with make_scene(path, ("Sam:upbeat@0.3+poetic@0.2", "Maya")) as production:
        production.set_dose("Sam", 0.25, second=True)
        take = finish(production.propose())
        twin = finish(production.twin())
        assert production.steer("Sam", None, None, "poetic", 0.1).steering == ("poetic", 0.1, None, 0)
    with reopen(path) as production:
        assert production.take(take.id) == take and take.steering == ("upbeat", 0.3, "poetic", 0.25)
    assert (
        take.push.directions
        == push_for(SMALL, "upbeat", 0.3).directions + push_for(SMALL, "poetic", 0.25).directions
    )
    assert not twin.push and twin.steering == ("upbeat", 0, "poetic", 0)


@pytest.mark.parametrize("given", ["cast", "steered", "added"])
def test_a_scene_goes_on_alike_where_the_catalog_differs(path, given):
    save_persona(own_file(SMALL), SMALL, OWN)
    with make_scene(path, ("Sam:own" if given == "cast" else "Sam",)) as production:
        if given == "steered":
            production.steer("Sam", "own")
        if given == "added":
            finish(production.add_character(Casting("Jo", "maya", "own")))
    own_file(SMALL).unlink()
    with reopen(path) as production:
        who = production.scene.cast[-1].name
        assert finish(production.propose(who)).push == OWN.push()
        assert "own" in [each.name for each in production.personas()]
        save_persona(own_file(SMALL), SMALL, newer := replace(OWN, axes=(Neuron(1, 1, 1),)))
        assert finish(production.reroll()).push == OWN.push()
        production.steer(who, "own", None, "L3N3+", 0)
        assert finish(production.reroll()).push.directions[0] == OWN.push().directions[0]
        production.steer(who, None)
        production.steer(who, "own")
        assert finish(production.reroll()).push == newer.push()


def test_with_retries_off_a_failing_first_take_stands(production, fail_when):
    fail_when(lambda program: True)
    production.guards = Guards(retries=False)
    finish(production.run(1))
    assert [each.flagged for each in production.takes()] == [True, True] and len(moves(production)) == 2
    assert {cue.guards for cue in production.scripted.cues} == {production.guards}
