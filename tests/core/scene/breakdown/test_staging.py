"""From a script to sets, looks and moves, and back to its own words."""

import math

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.body.rotations import about_z
from core.program.planning.floor import distance
from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.deeds import PACED
from core.scene.breakdown.dressing import dressed
from core.scene.breakdown.furnishing import free_spot
from core.scene.breakdown.moves import moves_of
from core.scene.breakdown.opening import seats_at
from core.scene.breakdown.sheet import Deed
from core.scene.script import read_script
from core.scene.staging.placing import require_possible
from core.scene.staging.stage import as_asked
from core.world.move import Action, Move
from core.world.set_files import find_set, set_files
from core.world.solids import solids_of
from render.film.footage import Footage
from render.film.screenplay import paragraphs
from tests.scenes import make_scene, moves
from tests.scripts import broken_down

SCRIPT = """FADE IN:

INT. HALLORAN KITCHEN - NIGHT

MAYA (29, red cardigan) sits at the table with a letter. Her brother SAM (31) stands at the counter.

MAYA
(whispering)
Read it.

She puts it in her pocket. He nods.

SAM (CONT'D)
No.

DISSOLVE TO:

EXT. PARK - LATER

Sam sits on the bench.

MAYA (O.S.)
Sam?

SAM ^
Here.

FADE OUT."""


def test_a_script_is_acted_where_and_as_it_is_written_and_exports_in_its_own_words(path):
    with make_scene(path, (), situation="", script=read_script(SCRIPT)) as production:
        maya, sam = production.scene.company
        assert (maya.look.age_years, sam.look.age_years) == (29, 31)
        assert ("cardigan", "#b0352f") in [(each.kind, each.colour) for each in maya.look.clothes]
        finish(production.run())
        takes, shown = moves(production), list(production.performances())
        assert [(each.who, each.move.delivery, each.move.unseen, each.move.dual) for each in takes] == [
            (maya.id, "whisper", None, False),
            (sam.id, None, None, False),
            (maya.id, None, "off", False),
            (sam.id, None, None, True),
        ]
        assert all(each.report.ok and not each.sentence.unsupported for each in takes)
        kitchen, park = shown[0].start, shown[-1].start
        assert (kitchen.set.name, kitchen.set.light, park.set.name, park.set.light) == (
            "kitchen",
            "lamplight",
            "park",
            "night",
        )
        assert (kitchen.people[maya.id].support, shown[1].start.people[maya.id].pockets) == (
            "chair",
            ("letter",),
        )
        assert distance(kitchen.people[sam.id].place, kitchen.set.thing("counter").position) < 1
        assert (park.people[sam.id].support, park.people[maya.id].present) == ("bench", False)
        assert ([each.transition for each in shown[::2]], shown[-1].fades_out) == (["fade", "dissolve"], True)
        scene = production.scene
        footage = Footage(shown, scene.names, situation=scene.settings.situation, turns=production.turns())
        assert "\n\n".join(paragraphs(footage)) == SCRIPT
        # The model may add a gesture to a line, but may not send anyone anywhere.
        assert all(
            not cue.offers and {"approach", "sit"} <= cue.impossible for cue in production.scripted.cues
        )


THINGS = {
    "table": "sit_at perch head_down type bang drum bend_over",
    "counter": "lean_on",
    "fridge": "rummage",
    "door": "knock slam open_door close_door",
    "apple": "eat",
    "letter": "read write fold tear crumple",
    "phone": "phone text hang_up pocket put_away take_out bring_out wear take_off dress undress",
    "stove": "light",
}
PLACES = {"put_in": "fridge", "take_from": "fridge", "throw_in": "sink", "pour": "bottle", "hang": "chair"}
PARTS = {"adjust": "tie", "step_between": "Maya", "hold_to": "cheek"}


def test_the_planner_knows_every_phrase_that_a_reading_may_give(path):
    with make_scene(path, set_name="kitchen") as production:
        world, names = finish(production.at_rest()).start, production.scene.names
    things = {act: thing for thing, acts in THINGS.items() for act in acts.split()}
    for name, act in ACTS.items():
        thing = things.get(name, {"travels": "counter", "postures": "chair"}.get(act.group, "mug"))
        place = PLACES.get(name, "counter" if act.needs("place") or act.group == "postures" else "knife")
        deed = Deed("Sam", name, thing, place, "Maya", PARTS.get(name, "arm"), "slowly" * (name in PACED))
        notes = as_asked(Move("c1", "c2", None, "", (Action(text=deed.english()),)), world, names).unsupported
        assert not any(
            words in each for each in notes for words in ("no such", "left out", "one speed", "nothing to do")
        ), notes


def test_added_furniture_stands_by_a_wall_and_leaves_the_rest_usable():
    text = "ANA lies on the sofa. BO waits.\n\nANA\nHi.\n\nBo takes a tin from the mantelpiece."
    (sheet,) = broken_down(text).scenes
    done = dressed(sheet, find_set("living_room"))
    sofa, fireplace = (done.set.thing(done.called[each]) for each in ("sofa", "mantelpiece"))
    assert (done.positions["Ana"].seat, done.positions["Ana"].posture) == ("sofa", "lie")
    for each in (sofa, fireplace):
        before = about_z(each.heading) @ [0, -each.size[1] / 2 - 0.5, 0] + each.position
        assert solids_of(done.set).clearance(before[:2]) > 0.25
        assert min(np.array(done.set.room[:2]) / 2 - np.abs(each.position[:2])) < 0.5


def test_props_begin_worn_or_stowed_and_everyone_at_a_table_has_a_chair():
    text = "ANA, BO and CY sit at the desk.\n\nANA\nHi.\n\nBO\nOh.\n\nCY\nAh.\n\n"
    (sheet,) = broken_down(f"{text}Ana takes off her hat. Bo takes a photo out of the box.").scenes
    done = dressed(sheet, find_set("office"))
    assert (done.positions["Ana"].wearing, done.set.thing("photo").inside) == (("hat",), "box")
    seats = {each.name for each in seats_at(done.set, done.set.thing("desk"))}
    assert {each.seat for each in done.positions.values()} == seats and len(seats) == 3


@pytest.mark.parametrize("name", list(set_files()))
def test_any_set_is_dressed_with_what_the_text_names(name):
    text = "ANA sits on the sofa. BO stands at the desk. CY enters with a suitcase.\n\n"
    text += "ANA\nHi.\n\nBo picks up a photo. Cy takes out her keys."
    (sheet,) = broken_down(text).scenes
    done = dressed(sheet, find_set(name))
    stage, (ana, bo, cy) = done.set, (done.positions[each] for each in ("Ana", "Bo", "Cy"))
    desk, photo = (stage.thing(done.called[each]) for each in ("desk", "photo"))
    assert not done.lacking and stage.thing(ana.seat).kind == "sofa"
    assert solids_of(stage).clearance(np.array([bo.x, bo.y])) > 0.2
    assert math.dist((bo.x, bo.y), desk.position[:2]) < 1.5
    assert photo.position[2] == pytest.approx(desk.size[2])
    assert (photo.shape, stage.thing("suitcase").shape) == ("photo", "suitcase")
    assert (cy.present, cy.holding, cy.pockets) == (False, ("suitcase",), ("keys",))


def test_a_high_shelf_is_served_from_below_and_a_door_is_kept_clear():
    (sheet,) = broken_down("ANA\nHi.\n\nAna grabs a bottle from the shelf.").scenes
    stage = dressed(sheet, find_set("cafe")).set
    assert not stage.thing("bottle").inside and 0.7 < stage.thing("bottle").position[2] < 1.2
    door = stage.of("door")[0]
    before = (about_z(door.heading) @ [0, -0.6, 0] + door.position)[:2]
    assert math.dist(free_spot(stage, tuple(before)), before) > 0.5


def test_whoever_opens_kneeling_at_a_thing_has_room_for_the_knee():
    def away(verb):
        (sheet,) = broken_down(f"INT. OFFICE\n\nANA {verb} by the filing cabinet.\n\nANA\nHi.").scenes
        done = dressed(sheet, find_set("office"))
        ana = done.positions["Ana"]
        return math.dist((ana.x, ana.y), done.set.thing("filing_cabinet").position[:2])

    assert 0.15 < away("kneels") - away("stands") < 0.5


def test_whoever_gets_up_was_sitting():
    (sheet,) = broken_down("INT. OFFICE\n\nANA\nHi.\n\nBO\nOh.\n\nAna stands.").scenes
    positions = dressed(sheet, find_set("office")).positions
    assert (bool(positions["Ana"].seat), positions["Bo"].seat) == (True, None)


FEATURE = "".join(
    f"INT. ROOM {n}\n\n" + "".join(f"P{n}{each}\nHi.\n\n" for each in "ABC") for n in range(1, 5)
)


def test_the_limit_is_on_people_in_a_scene_at_once_and_any_run_of_scenes_can_be_taken(tmp_path):
    script = read_script(FEATURE)
    with make_scene(tmp_path / "all.scene", (), script=script) as production:
        assert (len(production.scene.company), len(production.scene.cast)) == (12, 3)
    with make_scene(tmp_path / "some.scene", (), script=script.only("2-3")) as production:
        assert [each.name for each in production.scene.company] == ["P2A", "P2B", "P2C", "P3A", "P3B", "P3C"]
    with pytest.raises(BadInput, match="limited to 8 characters at once"):
        make_scene(
            tmp_path / "crowd.scene",
            (),
            script=read_script("".join(f"{each}: Hi.\n" for each in "ABCDEFGHI")),
        )
    for scenes, cause in (("5", "scenes 1 to 4"), ("3-2", "can't be taken"), ("two", "such as|given as")):
        with pytest.raises(BadInput, match=cause):
            script.only(scenes)


@pytest.mark.parametrize(("place", "load"), [("EXT. STREET", "a suitcase"), ("INT. OFFICE", "a parcel")])
def test_someone_with_a_title_comes_in_laden_and_is_greeted(path, place, load):
    text = (
        f"{place} - DAY\n\nANA waits by the door.\n\nMR. BOYD (50) enters with {load}.\n\nMR. BOYD\nHi.\n\n"
    )
    text += "Ana points at Mr. Boyd."
    with make_scene(path, (), situation="", script=read_script(text)) as production:
        for verb in ("enter", "point_at"):
            take = finish(production.block_script(lambda _line: {}))
            assert verb in {beat.verb for beat in take.program.beats} and not take.sentence.unsupported
            production.accept()


def test_a_family_looks_like_one_and_a_stranger_does_not(path):
    text = "NORA (50s) waits. Her brother DENNIS (40s) sits. KATIE (19) looks at her mother.\n\n"
    text += "IDA (70s) picks up her mother's book.\n\nNORA\nWell?"
    with make_scene(path, (), situation="", script=read_script(text)) as production:
        skins = {each.name: each.look.skin for each in production.scene.cast}
    assert skins["Nora"] == skins["Dennis"] == skins["Katie"] != skins["Ida"]


def test_a_speaker_stays_where_the_script_put_them(path):
    text = "INT. KITCHEN - DAY\n\nANA sits at the table. BO stands by the door.\n\nBO\nWell?"
    with make_scene(path, (), situation="", script=read_script(text)) as production:
        take = finish(production.block_script(lambda _line: {}))
        shown = production.performance(take)
    before, after = shown.start.people, shown.end.people
    assert math.dist(*(each.place for each in before.values())) > 3
    assert math.dist(before[take.who].place, after[take.who].place) < 0.3


def opening_of(directions):
    sheet = broken_down(f"INT. OFFICE - DAY\n\nMAYA and SAM wait.\n\nSAM\nWell.\n\n{directions}\n").scenes[0]
    return sheet, dressed(sheet, find_set("office"))


@pytest.mark.parametrize("thing", ["notebook", "hamster", "walker", "apple"])
def test_nobody_opens_with_a_thing_in_a_pocket_that_does_not_go_in_one(thing):
    _, stage = opening_of(f"Maya takes out a {thing}. She puts the {thing} down.")
    for position in stage.positions.values():
        require_possible(position, stage.set)


def test_a_door_that_is_to_be_shut_is_first_opened_unless_the_script_has_opened_it():
    for directions in ("Maya shuts the door.", "Maya opens the door. Sam shuts the door."):
        sheet, stage = opening_of(directions)
        rows = moves_of(sheet, {name: name for name in sheet.cast}, stage.called)
        assert " ".join(each for row in rows for each in row.actions).count("opens the door") == 1


def test_what_is_kicked_lies_on_the_floor_and_those_who_clink_glasses_each_have_one():
    _, stage = opening_of("Maya kicks a bottle.")
    assert stage.set.thing(stage.called["bottle"]).position[2] == 0
    sheet, _ = opening_of("They clink glasses.")
    assert {each.owner for each in sheet.props} >= {*sheet.cast}


@pytest.mark.parametrize("thing", ["book", "fridge"])
def test_a_book_or_a_fridge_that_is_to_be_shut_is_first_opened(thing):
    sheet, stage = opening_of(f"Maya closes the {thing}.")
    (row,) = (
        each for each in moves_of(sheet, {name: name for name in sheet.cast}, stage.called) if each.actions
    )
    assert row.actions == (f"opens the {thing}, then closes the {thing}",)


def test_whoever_is_found_sitting_beside_someone_on_the_ground_is_on_the_ground_too():
    (sheet,) = broken_down(
        "EXT. STREET - DAY\n\nANN (30) sits on the ground. BOB (30) sits beside her.\n\nANN\nHi."
    ).scenes
    positions = dressed(sheet, find_set("street")).positions
    assert [(each.posture, each.seat) for each in positions.values()] == [("sit", None)] * 2
