"""A deed is done another way, or as nearly as there is room, before it is left out."""

from dataclasses import replace

import numpy as np
import pytest

from core.base.progress import finish
from core.checks.checker import CHECKS
from core.checks.report import Finding
from core.program.problems import BadProgram
from core.program.syntax.parse import program_to_text, read_program
from core.scene.script import read_script
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.set_files import find_set
from core.world.world import Presence, World
from tests.rehearsal import body, passing
from tests.scenes import make_scene, moves


def in_the_cafe(sam=(0.0, -1.0), maya=(1.5, -1.5)):
    people = {"a": Presence(body(), sam, name="Sam"), "b": Presence(body("maya"), maya, name="Maya")}
    return World(people, set=find_set("cafe"))


def staged(world, text, who="a"):
    return stage(Move(who, None, None, "", (Action(text=text),)), world, {"a": "Sam", "b": "Maya"})


def test_a_variant_is_kept_in_the_text_and_a_wrong_one_is_refused():
    program = read_program("neutral\npick_up target=cup variant=2")
    assert read_program(program_to_text(program)).beats[0].variant == 2
    with pytest.raises(BadProgram, match="variant"):
        read_program("neutral\npick_up target=cup variant=9")


def test_variants_stand_elsewhere_and_use_the_other_hand():
    usual, elsewhere, swapped = (
        passing(f"pick_up target=cup variant={each}", world=in_the_cafe(), who="a").end.people["a"]
        for each in (0, 2, 3)
    )
    assert np.hypot(*np.subtract(usual.place, elsewhere.place)) > 0.25
    assert (usual.holding, swapped.holding) == ({"R": "cup"}, {"L": "cup"})


def test_an_errand_that_fails_is_done_another_way(path, fail_when):
    with make_scene(path, set_name="cafe") as production:
        fail_when(lambda program: any(each.verb == "pick_up" and not each.variant for each in program.beats))
        take = finish(production.block("Sam", "", "picks up the cup"))
    assert take.report.ok and not take.sentence.unsupported
    assert [each.variant for each in take.program.beats if each.verb == "pick_up"] == [1]


def test_two_who_cannot_go_at_once_go_in_turn(production, monkeypatch):
    def crossing(subject):
        return Finding(
            float(any(each.verb == "kneel" and each.start < 24 for each in subject.spans)), 0.5, "cm"
        )

    monkeypatch.setitem(CHECKS, "airborne", crossing)
    take = finish(production.block("Sam", "", "sits on the floor, then stands up, while Maya kneels"))
    assert take.report.ok and not take.sentence.unsupported
    assert [each.verb for each in take.others[0].sentence.steps][-1:] == ["kneel"]


def test_a_bystander_who_is_brushed_against_steps_away(production, monkeypatch):
    def brushing(subject):
        has_moved = np.ptp(subject.posed.place("root")[:, :2], axis=0).max() > 0.3
        has_moved |= any(name == "Maya" for name, _ in subject.company.values())
        return Finding(float(not has_moved), 0.5, "cm", detail="right hand into Maya's left thigh")

    monkeypatch.setitem(CHECKS, "airborne", brushing)
    take = finish(production.block("Sam", "", "waves"))
    assert take.report.ok and not take.sentence.unsupported
    assert [step.args["dir"] for each in take.others for step in each.sentence.steps] == ["back"]


def test_a_blocked_step_is_shorter_or_else_to_one_side():
    def stepped(gap):
        sentence = staged(replace(in_the_cafe((0, 0), (0, gap)), set=World({}).set), "steps back")
        return sentence.steps[0].args, bool(sentence.unsupported)

    (shorter, is_noted), (aside, is_only_the_nearest) = stepped(0.85), stepped(0.55)
    assert (shorter["dir"], shorter["distance"] < 0.4, is_noted) == ("back", True, False)
    assert (aside["dir"], is_only_the_nearest) == ("left", True)


def test_a_hand_goes_out_towards_what_it_cannot_reach():
    sentence = staged(in_the_cafe(), "reaches for the window")
    assert sentence.steps[-1].verb == "reach" and not sentence.unsupported


def test_just_inside_is_read_as_the_door():
    world = in_the_cafe()
    world = world.with_person("a", replace(world.people["a"], present=False))
    assert staged(world, "comes in just inside").steps[0].args == {"target": "door"}
    assert staged(world, "comes in").steps[0].args == {}


def test_the_next_move_begins_as_a_silent_one_comes_to_rest_but_waits_out_a_pause():
    deed, pause = (passing(each, world=in_the_cafe(), who="a") for each in ("gesture name=wave", "pause"))
    assert 0.3 * 24 < deed.frames - deed.handoff.frame < 1.2 * 24
    assert pause.handoff is None


def test_a_scripts_actions_follow_a_renaming(path):
    script = read_script("SAM: (points at Maya) You.\nMAYA: Me.")
    with make_scene(path, (), script=script) as production:
        production.rename(production.scene.cast[1].id, "Ruth")
        finish(production.run())
        first = moves(production)[0]
    assert first.move.actions[0].text == "points at Ruth" and not first.sentence.unsupported
