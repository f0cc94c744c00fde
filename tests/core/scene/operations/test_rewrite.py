"""A scene follows its script's revisions, the writer's corrections and the model's reading."""

import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.scene.script import read_script
from tests.scenes import lines, make_scene, moves, reopen

SCRIPT = "SAM: One.\n[Maya nods.]\nMAYA: Two.\nSAM: Three.\nMAYA: Four."


@pytest.fixture
def made(path):
    with make_scene(path, (), script=read_script(SCRIPT)) as production:
        finish(production.run())
        yield production


def test_a_revision_keeps_the_takes_of_unchanged_moves_and_is_one_step(made):
    before = moves(made)
    done = finish(made.update(read_script(SCRIPT.replace("Three", "Drei"))))
    after = moves(made)
    assert (vars(done), lines(made)) == (
        {"kept": 3, "made": 1, "dropped": 1},
        ["One.", "Two.", "Drei.", "Four."],
    )
    assert [each.id for each in after[:2]] == [each.id for each in before[:2]]
    assert (after[3].origin, after[3].seed, after[3].move) == (before[3].id, before[3].seed, before[3].move)
    assert (made.scene.script_left, made.scene.committed) == (0, 2)
    assert made.undo() == "the revision of the script" and moves(made) == before


def test_a_revision_leaves_the_director_s_own_work_and_what_is_not_yet_made(path):
    with make_scene(path, (), script=read_script(SCRIPT)) as production:
        finish(production.run(1))
        finish(production.write("Uno.", take=moves(production)[0]))
        production.direct("The lights go out.")
        finish(production.update(read_script(f"{SCRIPT}\nSAM: Five.")))
        assert (lines(production), production.scene.script_left) == (["Uno.", "Two."], 3)
        assert production.scene.turn.entries[0].text == "The lights go out."


def test_a_correction_is_acted_at_once_and_outlives_a_revision(made, path):
    finish(made.correct({1: "Maya shakes her head"}))
    finish(made.update(read_script(f"[Dusk.]\n{SCRIPT}")))
    assert [each.text for each in moves(made)[1].move.actions] == ["shakes head"]
    made.close()
    with reopen(path) as again:
        assert [(str(each), each.by) for each in again.breakdown().readings][1] == (
            "Maya shakes head",
            "writer",
        )


def test_the_cast_and_the_set_can_be_corrected_and_a_correction_taken_back(path):
    with make_scene(path, (), script=read_script(SCRIPT)) as production:
        finish(production.correct(cast={"maya": "a woman of 30 in a green coat"}, sets={1: "park, night"}))
        assert "coat" in [each.kind for each in production.scene.character("Maya").look.clothes]
        assert finish(production.floor_plan()).set.light == "night"
        finish(production.correct(cast={"Sam": "maya"}, sets={1: ""}))
        assert (production.scene.character("Sam").look.name, finish(production.floor_plan()).set.name) == (
            "maya",
            "empty",
        )
        assert production.scripted.calls == []


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ({"readings": {1: "Maya juggles"}}, "no such movement"),
        ({"readings": {1: "Zed waves"}}, "names nobody"),
        ({"readings": {9: "Maya waves"}}, "no direction 9"),
        ({"cast": {"Zed": "a man"}}, "Zed"),
        ({"cast": {"Sam": "mmm"}}, "is no look"),
        ({"sets": {1: "moon"}}, "moon"),
        ({"sets": {2: "park"}}, "no scene 2"),
    ],
)
def test_a_correction_that_cannot_be_followed_is_refused(path, correction, cause):
    with make_scene(path, (), script=read_script(SCRIPT)) as production:
        with pytest.raises(BadInput, match=cause):
            finish(production.correct(**correction))
        assert not production.scene.can_undo


def test_new_loads_no_model_and_the_first_move_has_it_read_the_rest_once(path):
    with make_scene(
        path, (), script=read_script("[Sam does the decent thing.]\nSAM: One.\nMAYA: Two.")
    ) as production:
        assert production.scripted.calls == [] and len(production.breakdown().questions) == 1
        production.scripted.restatements = {"Sam does the decent thing.": "Sam bows"}
        assert [each.text for each in finish(production.propose()).move.actions] == ["bows"]
        finish(production.reroll())
        assert len(production.scripted.questions) == 1 and not production.breakdown().questions


def test_scenes_that_were_taken_are_found_again_by_their_headings(path):
    scenes = [f"INT. {name}\n\nSAM\n{name}!\n\n" for name in ("HALL", "BAR", "OFFICE")]
    with make_scene(path, (), script=read_script("".join(scenes)).only("2")) as production:
        finish(production.update(read_script("".join([scenes[2], *scenes]))))
        assert [(each.number, each.heading) for each in production.breakdown().scenes] == [(3, "INT. BAR")]
        with pytest.raises(BadInput, match="not in the revised script"):
            finish(production.update(read_script(scenes[0])))
