import pytest

from core.base.errors import Cancelled, WorkerDied
from core.base.progress import finish
from core.scene.script import read_script
from tests.core.scene.pipeline.test_ask_animator import ADAPTER
from tests.scenes import make_scene, move, moves

SCRIPT = "SAM\nWe close at ten.\n\nThe lights go out.\n\nMAYA\nNot again.\n\nSAM\nSorry.\n"


def foresee(production):
    production.work_ahead().join()
    return len(production.scripted.cues)


def step(production):
    if production.scene.take:
        production.accept()
    if production.scene.can_commit:
        production.commit()
    return finish(production.propose())


@pytest.mark.parametrize("script", [None, SCRIPT])
def test_working_ahead_saves_nothing_asks_nothing_twice_and_changes_no_take(tmp_path, script):
    made = {}
    for ahead in (True, False):
        with make_scene(
            tmp_path / f"{ahead}.scene",
            ("Sam:upbeat", "Maya"),
            script=script and read_script(script),
        ) as production:
            production.scripted.adapter = ADAPTER
            finish(production.warm_up())
            for number in range(5):
                if ahead:
                    before = production.scene.path.read_bytes()
                    assert foresee(production) == number + 1 == len(production.scripted.asked)
                    assert production.scene.path.read_bytes() == before
                step(production)
            made[ahead] = production.scripted.cues, [(each.move, each.program) for each in moves(production)]
            assert len(production.scripted.asked) == 5
    assert made[True] == made[False]


@pytest.mark.parametrize(
    "change",
    [
        lambda p: p.direct("The lights go out."),
        lambda p: p.steer("Maya", "bleak"),
        lambda p: p.rename("Maya", "May"),
    ],
)
def test_what_was_made_ahead_is_dropped_if_anything_changes(production, change):
    move(production)
    asked = foresee(production)
    change(production)
    finish(production.propose())
    assert len(production.scripted.cues) == asked + 1


def test_a_reroll_does_not_wait_for_work_ahead_and_a_next_move_joins_it(production):
    models = production.scripted
    finish(production.propose())
    models.gate.clear(), models.speaking.clear()
    ahead = production.work_ahead()
    models.speaking.wait()
    reroll = production.reroll()
    next(reroll), next(reroll)
    ahead.join()
    models.gate.set()
    finish(reroll)

    models.gate.clear(), models.speaking.clear()
    production.work_ahead()
    models.speaking.wait()
    production.accept()
    asked = len(models.cues)
    take = finish(production.propose(), lambda event: models.gate.set() if hasattr(event, "draft") else None)
    assert (len(models.cues), take.who) == (asked, "c2")


@pytest.mark.parametrize("error", [WorkerDied("It died."), Cancelled("Stopped.")])
def test_a_failure_ahead_is_not_held_against_the_real_move(production, error):
    finish(production.warm_up())
    moods = production.scripted.moods

    def fail(*_):
        production.scripted.moods = moods
        raise error

    production.scripted.moods = fail
    foresee(production)
    assert finish(production.propose()).report.ok


def test_nothing_is_begun_until_the_model_is_loaded(production):
    assert (production.work_ahead(), production.scripted.calls) == (None, [])


def test_only_a_first_reroll_at_the_same_dose_draws_on_spares(path):
    with make_scene(path, ("Sam:upbeat", "Maya:bleak")) as production:
        first = finish(production.propose())
        finish(production.reroll()), finish(production.twin()), finish(production.reroll())
        step(production)
        production.set_dose("Maya", 0.9)
        finish(production.reroll())
    assert [cue.spares_of for cue in production.scripted.cues] == [
        None,
        first.seed,
        first.seed,
        None,
        None,
        None,
    ]


def test_a_take_that_would_be_rejected_is_not_saved_ahead(production):
    finish(production.warm_up())
    production.scripted.writes_programs, production.scripted.sketches = (
        True,
        ["neutral\ngesture name=nod +b5"],
    )
    foresee(production)
    assert production.scripted.asked and production.takes() == []


def test_drafts_from_before_a_stage_direction_are_no_spares(production):
    finish(production.propose())
    production.direct("The lights go out.")
    assert finish(production.propose()).attempt == 1
    assert production.scripted.cues[-1].spares_of is None
