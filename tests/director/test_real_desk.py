"""The main path with nothing standing in: the tiny model, real bodies and the renderer."""

from benchmarks.processes import children
from core import Production
from core.models.client import Models
from tests.director.driving import make_scene, seated

DRAGGED_FOOT = "neutral\nidle @0 48\nkey foot_ik.L loc 24 0.3,0,0 add blend=12"


def colours(seat):
    region = seat.desk.stage.picture.region
    rows = seat.desk.stage.picture.render_lines(region.reset_offset)
    return [each.style.color for row in rows for each in row for _ in each.text]


async def test_next_reroll_edit_accept_and_commit(own_folder):
    scene, before = make_scene("Sam:L20N100+@0.3", "Maya", profile="tiny"), children()
    async with seated(scene, models=Models) as seat:
        await seat.press("n")
        first = seat.scene.take
        assert first.move.line and first.push and first.report.ok and "foot_slide" in seat.text
        await seat.press("r")
        assert seat.scene.take.seed != first.seed

        await seat.edit(DRAGGED_FOOT)
        assert "✗ foot_slide" in seat.text
        await seat.press("escape")
        await seat.edit("happy at 0.6\ngesture name=cheer")
        await seat.press("ctrl+s")
        edited = seat.scene.take
        assert edited.program_by == "user" and edited.report.ok
        await seat.freeze(0)
        at_rest = colours(seat)
        await seat.freeze(20)
        assert len(set(at_rest)) > 50 and colours(seat) != at_rest

        await seat.press("a", "a", "c", "t")
        await seat.freeze()
        assert seat.scene.committed == 1, seat.notices
    assert children() <= before
    with Production.open(scene, read_only=True) as reopened:
        assert reopened.turns()[0].moves[0].program == edited.program
