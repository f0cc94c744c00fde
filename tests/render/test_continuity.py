"""Nobody appears, vanishes or jumps from one move to the next, whatever was done to the scene in between."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from core.scene.cast import Casting
from core.scene.events import finish
from core.scene.move import Action
from render import Studio, View, plan_shots
from tests.improvised import improvise

STEP_M, JOLT_M = 0.03, 0.015
"""In the frame between two moves: how far a joint may go, and by how much its step may change."""
RECAST_M = 0.15
"""Another body stands on the same spot, to within this."""
SIZE = (160, 90)


def breaks(moves, studio):
    """Each in words. Whoever comes or goes is looked for in the rendered frame."""
    for number, (earlier, later) in enumerate(pairwise(zip(moves, plan_shots(moves), strict=True)), start=1):
        (a, _), (b, _) = earlier, later
        for who in {*a.on_stage} ^ {*b.on_stage}:
            (move, shots), frame = (earlier, a.frames - 1) if who in a.on_stage else (later, 0)
            (matte,) = studio.mattes(move, [frame], SIZE, View(shots=shots))
            if matte.person(who).any():
                yield f"{number}: {who} {'vanishes' if frame else 'appears'}"
        for who in {*a.on_stage} & {*b.on_stage}:
            was, now = a.clips[who], b.clips[who]
            if was.body.look.frame != now.body.look.frame:
                is_posed_alike = a.end.people[who].posture == b.start.people[who].posture
                if np.linalg.norm(was.path[-1, :2] - now.path[0, :2]) > RECAST_M or not is_posed_alike:
                    yield f"{number}: {who} is recast in another place or posture"
                continue
            places = np.concatenate([was.posed.places[-2:], now.posed.places[:1]])
            step, jolt = (np.linalg.norm(np.diff(places, n, axis=0)[-1], axis=1).max() for n in (1, 2))
            if step > STEP_M or jolt > JOLT_M:
                yield f"{number}: {who} jumps {step:.3f} m, with a jolt of {jolt:.3f} m"
        for name, track in b.things.items():
            was = a.end.things.get(name, a.end.set.thing(name).position)
            if name in a.end.things and np.linalg.norm(track[0, :3] - was[:3]) > STEP_M:
                yield f"{number}: the {name} jumps"


@pytest.fixture(scope="module")
def studio():
    with Studio() as studio:
        yield studio


def act(production, who, kind):
    if production.scene.can_commit:
        production.commit()
    finish(production.write("Well, then.", [Action(kind)], who=who))
    production.accept()


@pytest.fixture(scope="module", params=[1, 2], ids=["living_room", "street"])
def branches(request, tmp_path_factory):
    """Both branches of a scene with an undo, an exit, a newcomer and a recast."""
    with improvise(
        tmp_path_factory.mktemp("scene") / "s.scene", request.param, ("sam", "maya")
    ) as production:
        finish(production.run(1))
        act(production, "Sam", "crouch")
        production.undo()
        finish(production.reroll())
        production.accept(force=True)
        act(production, "Maya", "exit")
        finish(production.add_character(Casting("Kit", "child")))
        act(production, "Kit", "wave")
        first = list(production.performances())
        production.branch_from(2)
        finish(production.recast("Maya", "child"))
        act(production, "Sam", "nod")
        return first, list(production.performances())


def test_on_every_branch_people_walk_in_and_out_and_poses_carry(branches, studio):
    assert [len(move.on_stage) for move in branches[0]] == [2] * 5
    assert branches[0][-1].on_stage == ["c1", "c3"]
    assert [list(breaks(moves, studio)) for moves in branches] == [[], []]


def test_the_measure_finds_a_move_left_out_and_someone_who_never_walked_off(branches, studio):
    first, second, _, leaving, _ = branches[0]
    assert any("c2 jumps" in each for each in breaks([leaving, second], studio))
    gone = second.start.with_person("c1", replace(second.start.people["c1"], present=False))
    assert list(breaks([first, replace(second, start=gone, end=gone)], studio)) == ["1: c1 vanishes"]
