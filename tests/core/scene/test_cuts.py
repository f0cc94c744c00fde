"""Cuts to a new place or time, lines that are heard and not seen, and dual dialogue."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.body.rotations import length, unit
from core.body.wardrobe import Outfit
from core.scene.record.cast import Casting, cast_people
from core.scene.record.cut import Cut, cut_from_stored, cut_node, cut_to_stored
from core.scene.staging.placing import Position
from core.world.pockets import is_pocketed
from core.world.set_files import find_set
from core.world.things import KINDS, Set, Thing
from core.world.worn import looks_of
from director.commands.common.views import scene_json, scene_text
from grammars.vocabulary import ARKIT_SHAPES
from tests.scenes import make_scene, move, moves

JAW = ARKIT_SHAPES.index("jawOpen")
_KITCHEN = find_set("kitchen")
KITCHEN = replace(
    _KITCHEN,
    things=(
        *_KITCHEN.things,
        Thing("flask", "mug", (0, 0, 0), 0, (0.082, 0.082, 0.102), "#3f6f8a", role="held"),
        Thing("latchkey", "keys", (0, 0, 0), 0, (0.058, 0.1, 0.009), "#c79a4a", role="held"),
    ),
)


def cut(production, positions=(), cast=("c1", "c2"), **fields):
    record = production._record
    record.append(cut_node(Cut(KITCHEN, dict(positions), cast, **fields), record.store.looks(record.at)))


def say(production, who, line, actions="", **how):
    if production.scene.character(who).id not in production.scene.waiting:
        for each in production.scene.waiting:
            production.listen(each)
        production.commit()
    finish(production.block(who, line, actions, **how))
    take = production.accept()
    return take, production.performance(take)


def lips_move(performance, who):
    return np.ptp(performance.face(who)[:, JAW] - performance.clips[who].face[:, JAW]) > 0.1


@pytest.fixture
def scene(tmp_path):
    with make_scene(tmp_path / "a.scene") as production:
        yield production


def test_a_cut_starts_the_world_afresh_and_the_clock_runs_on(scene):
    first, _ = say(scene, "Sam", "Look.", "waves")
    held = Position(holding=("flask",), pockets=("latchkey",), posture="kneel", anywhere=True)
    cut(scene, {"c2": held, "c1": Position(present=False)}, heading="INT. KITCHEN", transition="dissolve")
    assert (scene.scene.outside, scene.scene.waiting) == (("c1",), ("c2",))
    second, after = say(scene, "Maya", "Oh.")
    assert second.start_s == pytest.approx(first.end_s) == after.start.began_s
    assert (after.transition, after.heading, after.start.set) == ("dissolve", "INT. KITCHEN", KITCHEN)
    assert not after.carried and after.on_stage == ["c2"] and after.start.people["c2"].posture == "kneel"
    palm = after.clips["c2"].posed.spot("palm.R")
    assert length(after.things["flask"][:, :3] - palm).max() < 0.12
    assert is_pocketed(after, "latchkey").all()

    scene.fade_out()
    assert [each.fades_out for each in scene.performances()] == [False, True]
    assert scene.performance(second).fades_out
    shown, text = scene_json(scene)["open_turn"]["notes"][0], "\n".join(scene_text(scene, takes=False))
    assert (shown["kind"], shown["set"], shown["transition"]) == ("cut", "kitchen", "dissolve")
    assert "(Dissolve to: INT. KITCHEN)" in text and "(Fade out.)" in text
    assert scene.undo() == "the fade-out" and not scene.performance(second).fades_out

    finish(scene.delete(first))
    (only,) = scene.performances()
    assert (only.start.time_s, only.transition, only.start.set) == (0, "dissolve", KITCHEN)


def test_a_coat_that_is_worn_after_a_cut_comes_off_and_stays_off_after_the_next(scene):
    coat = Thing("anorak", "coat", (0, 0, 0), 0, KINDS["coat"].size, KINDS["coat"].colour, role="held")
    made = Cut(Set(things=(coat,)), {"c1": Position(wearing=("anorak",), anywhere=True)}, ("c1",))
    scene._record.append(cut_node(made, scene._record.store.looks(scene._record.at)))
    _, off = say(scene, "Sam", "", "takes off his anorak")
    assert (
        off.start.set.thing("anorak").colour == Outfit.of(looks_of(off, "c1")[0]).over.colour != coat.colour
    )
    finish(scene.cut_to("park"))
    _, later = say(scene, "Sam", "Cold.")
    assert later.end.people["c1"].holding == {"R": "anorak"}
    assert {Outfit.of(each).over for each in looks_of(later, "c1")} == {None}


def test_someone_who_waits_outside_comes_in_with_their_thing_to_an_empty_room(scene):
    cut(scene, {"c1": Position(present=False, holding=("flask",))}, cast=("c1",))
    assert finish(scene.at_rest()).on_stage == []
    _, entrance = say(scene, "Sam", "")
    assert entrance.end.people["c1"].present and entrance.end.people["c1"].holding == {"R": "flask"}
    assert length(entrance.things["flask"][:, :3] - entrance.clips["c1"].posed.spot("palm.R")).max() < 0.12


def test_the_floor_plan_after_a_cut_places_people_without_a_walk(scene):
    say(scene, "Sam", "Hm.")
    cut(scene, {"c2": Position(holding=("flask",), anywhere=True)})
    plan = finish(scene.floor_plan())
    finish(scene.rearrange(plan.seat("Maya", KITCHEN.of("seat")[0].name)))
    maya = finish(scene.floor_plan()).people["c2"]
    assert len(moves(scene)) == 1 and maya.seat and maya.holding == ("flask",)


def test_the_directors_cut_takes_things_along_and_leaves_people_behind(scene):
    cut(scene, {"c1": Position(seat=KITCHEN.of("seat")[0].name, holding=("flask",))})
    say(scene, "Maya", "A secret.")
    looks = [each.look for each in scene.scene.cast]
    later = scene.cut(time="night")
    assert later.heading == "INT. KITCHEN - NIGHT" and later.positions["c1"].seat
    scene.cut("park", transition="fade", cast=["Sam"])
    assert [each.name for each in scene.scene.cast] == ["Sam"] and scene.performances()[-1].fades_out
    sam = finish(scene.floor_plan()).people["c1"]
    assert (sam.seat, sam.holding) == (None, ("flask",))
    with pytest.raises(BadInput, match="Maya is not in the scene since its last cut"):
        scene.note("Maya", "shout")

    assert len(scene.cast_at(moves(scene)[0])) == 2
    move(scene)
    cue = scene.scripted.cues[-1]
    assert "has moved on" in cue.setting and "bench" in cue.setting and cue.absent == (("c2", "Maya"),)
    assert cue.record[-1].startswith("The scene changes to EXT. PARK")
    scene.cut("kitchen", cast=["Sam", "Maya"])
    assert [each.look for each in scene.scene.cast] == looks
    heard = scene._record.witness.record(scene._store, scene._record.at, "c2")
    assert [each.line for each in heard if not isinstance(each, str)] == ["A secret."]
    assert scene.undo() == "the cut" and len(scene.scene.cast) == 1


def test_a_cut_is_stored_as_json():
    made = Cut(KITCHEN, {"c1": Position(1, 0, posture="lie", pockets=("latchkey",))}, ("c1",), "INT.", "fade")
    assert cut_from_stored(json.loads(json.dumps(cut_to_stored(made)))) == made
    assert cut_node(made, {"c1": {}, "c2": {}}).looks == {"c1": {}}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cast": tuple("abcdefghi")}, "1 to 8 characters in it at once"),
        ({"transition": "wipe"}, "transition 'wipe'"),
        ({"positions": {"a": Position(posture="hover")}}, "posture 'hover'"),
        ({"positions": {"a": Position(seat="throne")}}, "seat 'throne'"),
        ({"positions": {"a": Position(holding=("sink",))}}, "prop 'sink'"),
        ({"positions": {"a": Position(pockets=("flask",))}}, "does not go in a pocket"),
        ({"positions": {"a": Position(holding=("flask",) * 3)}}, "Two hands can't hold"),
        ({"positions": dict.fromkeys("ab", Position(holding=("flask",)))}, "two hands or pockets"),
    ],
)
def test_a_cut_that_could_not_be_played_is_refused(fields, cause):
    with pytest.raises(BadInput, match=cause):
        cut_to_stored(replace(Cut(KITCHEN, {}, ("a", "b")), **fields))


def test_a_file_may_hold_more_people_than_a_scene():
    assert len(cast_people([Casting(f"P{n}") for n in range(9)], "", at_once=False)) == 9


def test_a_voice_from_outside_turns_heads_and_a_voice_over_does_not(scene):
    cut(scene, {"c1": Position(present=False)})
    door = np.array(KITCHEN.of("door")[0].position)

    def faces_door(performance):
        posed = performance.clips["c2"].posed
        return float(-posed.turn("head")[-1, :2, 1] @ unit((door - posed.place("head")[-1])[:2]))

    _, over = say(scene, "Sam", "It was the last day of June.", unseen="over")
    take, off = say(scene, "Sam", "Maya? Are you in there, Maya?", "crouches", unseen="off")
    assert over.on_stage == off.on_stage == ["c2"] and scene.scene.outside == ("c1",)
    assert faces_door(off) > 0.8 > 0.5 > faces_door(over)
    assert take.to_json(scene.scene.names)["unseen"] == off.unseen == "off"
    assert "they are outside" in take.sentence.unsupported[0]
    heard = scene._record.witness.record(scene._store, scene._record.at, "c2")
    assert [each.line for each in heard] == [take.move.line]
    _, thought = say(scene, "Maya", "Not him again.", unseen="over")
    assert thought.on_stage == ["c2"] and not lips_move(thought, "c2")


def test_dual_dialogue_is_spoken_at_once(scene):
    first, _ = say(scene, "Sam", "I never said that you could have it.", "shrugs")
    second, both = say(scene, "Maya", "You did!", "points at Sam", dual=True)
    assert abs(second.speech_s[0] - first.speech_s[0]) < 0.2 and not both.carried.get("c2")
    assert (
        [each.who for each in both.lines] == ["c1", "c2"] and lips_move(both, "c1") and lips_move(both, "c2")
    )
    third, _ = say(scene, "Sam", "No.")
    assert third.speech_s[0] > first.speech_s[1]
    shown = scene.performances()
    assert [len(each.lines) for each in shown] == [0, 2, 1]
    assert sum(each.seconds for each in shown) == pytest.approx(third.end_s)
