"""Each check fails on a bad clip. Most are made by keys, which the compiler must apply as written."""

from dataclasses import replace

import numpy as np
import pytest

from core.checks.checker import CHECKS, check
from core.checks.report import Report
from core.world.performance import Goal
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import LONE
from tests.rehearsal import passing, perform, program

BAD = {
    "a dragged foot": ("foot_slide", ["key foot_ik.L loc 24 0,-0.1,0 free"], "foot.L"),
    "a foot in the floor": ("foot_sink", ["key root loc 24 0,0,-0.03 free"], None),
    "a floating body": ("airborne", ["key root loc 24 0,0,0.05 hold"], "root"),
    "hips far behind the heels": ("balance", ["key torso loc 8 0,0.3,-0.1 hold"], "root"),
    "a chest thrown forward": ("lean", ["key chest rot 24 65,0,0 hold"], "neck01"),
    "a chest thrown back": ("lean", ["key chest rot 24 -30,0,0 hold"], "neck01"),
    "a hand through the chest": ("self_contact", ["key hand_ik.L loc 24 -0.15,-0.02,0.4 hold"], None),
    "feet that cross": ("self_contact", ["key foot_ik.L loc 24 -0.18,0,0 hold"], None),
    "a knee bent backwards": ("joint_limits", ["key shin_fk.R rot 24 -20,0,0 hold"], "lowerleg01.R"),
    "an elbow bent backwards": ("joint_limits", ["key forearm_fk.L rot 24 -20,0,0 hold"], "lowerarm01.L"),
    "an elbow shut too far": ("joint_limits", ["key forearm_fk.L rot 24 170,0,0 hold"], "lowerarm01.L"),
    "a neck tilted too far": ("joint_limits", ["key head rot 24 0,0,65 hold"], "head"),
    "a spine twisted too far": ("joint_limits", ["key chest rot 24 0,70,0 hold"], "spine01"),
    "a hip too far back": ("joint_limits", ["key thigh_fk.L rot 24 -50,0,0 hold"], "upperleg01.L"),
    "a wrist bent too far": ("joint_limits", ["key hand_fk.R rot 24 100,0,0 hold"], "wrist.R"),
    "an ankle bent too far": ("joint_limits", ["key foot_fk.R rot 24 70,0,0 hold"], "foot.R"),
    "an arm flung up": ("pops", ["key upper_arm_fk.R rot 24 170,0,0 free"], None),
    "a path that jumps": ("pops", ["key root loc 24 2,0,0 hold"], "root"),
    "a reach too far": ("targets", ["reach side=R target=0,-2,1.2"], "wrist.R"),
    "a walk cut short": ("targets", ["walk_to target=0,-4 @0"], "root"),
    "a pin out of the arm's reach": ("targets", ["key hand_ik.L loc 24 0,-1.5,0 free pin"], "wrist.L"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_clip_fails_its_check(case):
    name, lines, bone = BAD[case]
    _, report = perform("24 60 0 0.3", "idle @0", *lines)
    assert not report.errors
    assert name in report.failed
    assert bone in (None, report.checks[name].bone)
    assert not report.ok


def test_a_look_that_the_neck_cannot_make_fails():
    assert "targets" in perform("lie stay=true", "look_at target=0,3,-2")[1].failed


def altered(performance, **tracks):
    return replace(performance, clips={LONE: replace(performance.clips[LONE], **tracks)})


def test_a_quick_action_has_its_own_speed_limits_and_only_while_it_lasts():
    def passes(degrees, blend, *haste):
        beats = "24 60 0 0.3", "idle @0", f"key upper_arm_fk.R rot 24 {degrees},0,0 hold blend={blend}"
        performance = replace(perform(*beats)[0], goals=tuple(Goal("haste", *each, ()) for each in haste))
        return check(performance, program(*beats)).checks["pops"].passed

    assert passes(100, 6, ("throw", 16, 26))
    assert not passes(100, 6) and not passes(100, 6, ("throw", 30, 40))
    assert not passes(100, 1, ("throw", 16, 26))


def test_a_frozen_body_fails():
    performance = passing("idle")
    clip = performance.clips[LONE]
    still = {name: np.repeat(getattr(clip, name)[:1], len(clip), axis=0) for name in ("pelvis", "rotations")}
    finding = check(altered(performance, **still), program("idle")).checks["moving"]
    assert (finding.passed, finding.value, finding.relation) == (False, 0, "<")


@pytest.mark.parametrize("beat", ["walk distance=3", "run distance=8 speed=2"])
def test_feet_that_skate_under_a_faster_path_fail(beat):
    performance = passing(beat)
    skating = altered(performance, path=performance.clips[LONE].path * 1.2)
    assert "foot_slide" in check(skating, program(beat)).failed


def test_a_body_sunk_into_the_floor_fails_though_its_feet_are_clear():
    _, report = perform("lie stay=true", "idle", "key torso loc 90 0,0,-0.06 hold add")
    assert "under the floor" in report.failed["foot_sink"].detail
    assert report.failed["foot_sink"].limit == 2


def test_a_pop_at_the_join_is_seen():
    elsewhere = passing("gesture name=raise_hand").clips[LONE][30:32]
    performance = passing("idle")
    start = performance.start.with_person(LONE, replace(performance.start.people[LONE], tail=elsewhere))
    finding = check(replace(performance, start=start), program("idle")).checks["pops"]
    assert (finding.passed, finding.frame) == (False, 0)


def test_a_body_that_stands_in_a_table_fails():
    performance, stage = passing("idle"), with_thing(Set(), ThingForm(kind="table", at=[0, -0.3]))
    report = check(replace(performance, start=replace(performance.start, set=stage)), program("idle"))
    assert "into the table" in report.failed["contacts"].detail


def test_every_check_has_a_bad_case():
    assert {name for name, _, _ in BAD.values()} | {"moving", "contacts"} == set(CHECKS)


def test_a_finding_names_its_frame_and_its_beat():
    performance, report = perform("walk distance=1", "reach side=R target=0,-4,1.2", "idle")
    finding, span = report.checks["targets"], performance.spans[1]
    assert finding.beat == "b1"
    assert span.start < finding.frame < span.end


def test_a_report_survives_json_and_scores_faults_lower():
    good, bad = perform("idle")[1], perform("idle", "key root loc 24 0,0,0.05 hold")[1]
    assert Report.from_json(bad.to_json()) == bad
    assert 0 < bad.score < good.score - 0.05
    assert {"pass", "value", "limit", "unit", "frame"} <= good.to_json()["checks"]["pops"].keys()
