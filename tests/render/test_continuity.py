"""Nobody appears, vanishes or jumps from one move to the next, whatever was done to the scene in between."""

from dataclasses import replace

import pytest

from core.base.progress import finish
from core.scene.record.cast import Casting
from core.world.move import Action
from render import Studio
from tests.improvised import improvise
from tests.render.continuity import as_made, breaks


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
        first = list(production.performances()), as_made(production)
        production.branch_from(2)
        finish(production.recast("Maya", "child"))
        act(production, "Sam", "nod")
        return first, (list(production.performances()), as_made(production))


def test_on_every_branch_people_walk_in_and_out_and_poses_carry(branches, studio):
    assert [len(move.on_stage) for move in branches[0][0][:4]] == [2] * 4
    assert [who for who, each in branches[0][0][-1].end.people.items() if each.present] == ["c1", "c3"]
    assert [list(breaks(moves, studio, wholes=wholes)) for moves, wholes in branches] == [[], []]


def test_the_measure_finds_a_move_left_out_and_someone_who_never_walked_off(branches, studio):
    first, second, _, leaving, _ = branches[0][0]
    assert any("c2 jumps" in each for each in breaks([leaving, second], studio))
    gone = second.start.with_person("c1", replace(second.start.people["c1"], present=False))
    assert list(breaks([first, replace(second, start=gone, end=gone)], studio)) == ["1: c1 vanishes"]


@pytest.mark.parametrize("branches", [1], indirect=True, ids=["living_room"])
def test_the_measure_finds_an_errand_that_skips_a_frame(branches, studio):
    moves, wholes = branches[0]
    made = [
        replace(each, clips={who: clip[:1].then(clip) for who, clip in each.clips.items()}) for each in wholes
    ]
    assert any("leaves the errand" in each for each in breaks(moves, studio, wholes=made))
