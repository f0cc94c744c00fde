import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from core.base.errors import BadInput, Cancelled, Missing, Stumped, WorkerDied
from core.base.progress import finish
from core.models.messages.requests import Token
from core.program.syntax.parse import program_to_text, read_program
from core.scene.pipeline.perform import Moment
from core.scene.record.events import Began, Kept, Moods, Planned, Spoke
from core.world.move import Action
from tests.scenes import lines, make_scene, move, moves, reopen, statuses

DRAGS_A_FOOT = "neutral\nidle @0 48\nkey foot_ik.L loc 0 0,0,0\nkey foot_ik.L loc 40 0.4,0,0 hold"


def test_a_move_is_made_in_order_and_goes_under_review(production):
    events = []
    take = finish(production.propose(), events.append)
    kinds = list(dict.fromkeys(type(each) for each in events))
    assert [kind for kind in kinds if kind in (Began, Token, Spoke, Moods, Planned, Kept)] == [
        *(Began, Token, Spoke, Moods, Planned, Kept)
    ]
    assert (take.status, take.program_by, take.report.ok) == ("pending", "guided", True)
    assert production.scene.take == take
    assert set(production.performance(take).clips) == {each.id for each in production.scene.cast}


def test_the_second_hears_the_first_and_starts_where_that_move_ended(production):
    production.scripted.planned = [{"actions": (Action("walk_away", "c2"),)}]
    production.describe("Maya", "She owns the place.")
    first = move(production)
    production.direct("The lights go out.")
    second = move(production)
    cue = production.scripted.cues[-1]
    assert (cue.who, cue.record) == ("c2", (first.move, "The lights go out."))
    assert (cue.cast[1].about, cue.time_s) == ("She owns the place.", pytest.approx(first.seconds))
    walked, next_ = (each.clips["c1"].path for each in production.performances())
    assert np.linalg.norm(walked[-1, :2] - walked[0, :2]) > 0.3
    assert np.allclose(next_[0, :2], 2 * walked[-1, :2] - walked[-2, :2], atol=0.01)
    assert second.start_s < first.end_s


def test_the_speaker_is_given_the_whole_scene(production):
    finish(production.run(5))
    assert [each.line for each in production.scripted.cues[-1].record] == lines(production)[:9]


def test_a_twin_is_filed_with_its_take_also_after_it_was_revived_and_passed_over(path):
    with make_scene(path, ("Sam:upbeat@0.5", "Maya")) as production:
        pushed = finish(production.propose())
        twin = finish(production.twin())
        assert (twin.status, twin.twin_of, pushed.twin_of) == ("twin", pushed.id, None)
        assert finish(production.revive(twin)).status_text == f"pending, twin of #{pushed.id}"
        assert finish(production.reroll(body_only=True)).twin_of is None
        assert list(statuses(production).values()) == ["rerolled", "twin", "pending"]


def test_a_twin_that_keeps_the_line_differs_only_in_the_body(path):
    with make_scene(path, ("Sam:upbeat@0.5", "Maya")) as production:
        pushed = finish(production.propose())
        kept = finish(production.twin(keep_line=True))
        assert (kept.move, kept.seed, bool(kept.push)) == (pushed.move, pushed.seed, False)
        assert kept.program.style != pushed.program.style and len(production.scripted.cues) == 1
        assert kept.status_text == f"body twin of #{pushed.id}" and production.scene.take == pushed
        free = finish(production.twin())
        assert free.move.line != pushed.move.line and not free.keeps_line
        assert (finish(production.twin(keep_line=True)), finish(production.twin())) == (kept, free)


def test_only_the_pushed_character_is_pushed_and_the_twin_is_not(path):
    with make_scene(path, ("Sam:upbeat@0.5", "Maya")) as production:
        finish(production.propose())
        pushed = finish(production.reroll())
        twin = finish(production.twin())
        asked, asked_again = production.scripted.cues[-2:]
        assert asked_again == replace(asked, push=twin.push)
        assert (bool(pushed.push), bool(twin.push), twin.seed) == (True, False, pushed.seed)
        assert pushed.program.style != twin.program.style
        assert (production.scene.take, finish(production.twin())) == (pushed, twin)
        production.accept()
        assert not finish(production.propose()).push
        with pytest.raises(BadInput, match="no push"):
            finish(production.twin())


def test_takes_follow_from_the_seed_and_not_from_the_way_there(tmp_path):
    with make_scene(tmp_path / "a") as straight, make_scene(tmp_path / "b") as winding:
        finish(straight.run(1))
        first = finish(winding.propose())
        finish(winding.reroll())
        finish(winding.revive(first))
        finish(winding.run(1))
        assert [(t.seed, t.move, t.program) for t in moves(winding)] == [
            (t.seed, t.move, t.program) for t in moves(straight)
        ]
        assert len({take.seed for take in winding.takes()}) == 3
    with make_scene(tmp_path / "c", seed=8) as other:
        assert finish(other.propose()).seed != first.seed


def test_rerolls_keep_every_take(production):
    first = finish(production.propose())
    second = finish(production.reroll())
    assert production.scripted.cues[-1].avoid == (first.move.line,)
    third = finish(production.reroll(body_only=True))
    assert (second.seed != first.seed, third.move, third.origin) == (True, second.move, second.id)
    assert third.program != second.program
    assert statuses(production) == {first.id: "rerolled", second.id: "rerolled", third.id: "pending"}


def test_a_failing_take_is_kept_with_its_reasons_and_another_is_tried(production, fail_when):
    answers = iter([True])
    fail_when(lambda program: next(answers, False))
    take = finish(production.propose())
    rejected, passed = production.takes()
    assert (rejected.status, passed, take.program_by) == ("rejected", take, "guided")
    assert rejected.reasons == ("foot_slide 4 cm > 1.5 at frame 12",)
    assert production.performance(rejected) is not None


def test_the_model_is_asked_for_other_actions_when_its_own_keep_failing(production, fail_when):
    production.scripted.planned = [{"actions": (Action("jump"),)}]
    fail_when(lambda program: any(beat.verb == "jump" for beat in program.beats))
    take = finish(production.propose())
    assert production.scripted.cues[-1].impossible == {"jump"}
    assert (take.report.ok, take.move.line) == (True, production.takes()[0].move.line)
    assert Action("jump") not in take.move.actions


def test_the_planner_is_the_last_resort_and_says_so(path, fail_when):
    with make_scene(path, ("Sam:upbeat", "Maya")) as production:
        fail_when(lambda program: bool(program.style))
        assert finish(production.propose()).program_by == "planner"
        fail_when(lambda program: any(beat.verb == "jump" for beat in program.beats))
        take = finish(production.write("Watch this.", "jumps"))
        assert (take.reasons, take.program_by, take.sentence.english) == ((), "planner", "stands still")
        assert "jumps" in take.sentence.unsupported[-1]


def test_an_action_that_fails_does_not_cancel_the_others(production, fail_when):
    fail_when(lambda program: any(beat.verb == "jump" for beat in program.beats))
    take = finish(production.write("Watch this.", "waves, then jumps, then bows as Maya kneels"))
    assert [step.args["name"] for step in take.sentence.steps if step.verb == "gesture"] == ["wave", "bow"]
    assert (take.report.ok, take.program_by) == (True, "guided")
    assert [step.verb for each in take.others for step in each.sentence.steps] == ["kneel"]
    (left_out,) = take.sentence.unsupported
    assert left_out.startswith("jumps")


def test_a_run_remakes_its_own_move_when_nothing_can_follow_it(production, fail_when):
    fail_when(lambda program: production._record.at.state.last_move == 1, only="c2")
    finish(production.run(1))
    first, second = moves(production)
    assert (first.made, first.move, second.report.ok) == ("body", production.take(1).move, True)


def test_a_run_stops_when_nothing_passes_and_leaves_the_directors_choices_alone(
    production, fail_when, monkeypatch
):
    monkeypatch.setattr("core.scene.operations.autorun.DRAWS", 2)
    chosen = move(production)
    fail_when(lambda program: True)
    with pytest.raises(Stumped, match=r"Maya's move in turn 1.*foot_slide"):
        finish(production.run(1))
    assert moves(production) == [chosen]


def test_an_edit_that_fails_a_real_check_is_accepted_only_by_force(production):
    finish(production.propose())
    edit = finish(production.edit_program(DRAGS_A_FOOT))
    assert (edit.status, edit.program_by, "foot_slide" in edit.report.failed) == ("rejected", "user", True)
    with pytest.raises(BadInput, match="foot_slide"):
        production.accept()
    assert production.accept(force=True).flagged
    production.undo()
    assert production.scene.take.status == "rejected"


@pytest.mark.parametrize(
    ("text", "message"), [("neutral\nwlak distance=2", "walk"), ("neutral\n30 48 0 0\nidle", "24")]
)
def test_an_edit_that_never_compiled_is_kept_with_its_text(production, text, message):
    finish(production.propose())
    edit = finish(production.edit_program(text))
    assert (edit.text, edit.status, production.performance(edit)) == (text, "rejected", None)
    assert message in edit.reasons[0]
    with pytest.raises(BadInput, match="never compiled"):
        production.accept(force=True)
    assert finish(production.edit_program("neutral\nidle")).report.ok


def test_a_preview_stores_nothing_and_an_edit_clears_the_draft(production):
    take = finish(production.propose())
    production.save_draft(take, "program", "neutral\nidle @0 200")
    performance, report = production.preview(production.draft(take, "program"))
    assert (performance.frames, production.takes()) == (report.frames, [take])
    assert finish(production.edit_program("neutral\nidle @0 200")).report == report
    assert production.draft(take, "program") is None


def test_a_new_mood_in_the_plan_restyles_the_body(production):
    take = finish(production.propose())
    beats = program_to_text(take.program).partition("\n")[2]
    assert finish(production.edit_program(f"sad at 1\n{beats}")).program.style["head_drop_deg"] > 20


def test_the_director_writes_lines_and_actions(production):
    written = finish(production.write("  Mind the [/bold] step. ", "waves", who="Maya"))
    assert (written.who, written.move.to, written.move.line) == ("c2", "c1", "Mind the [/bold] step.")
    assert (written.line_by, production.scripted.cues) == ("user", [])
    assert "wave" in [beat.args.get("name") for beat in written.program.beats]
    chosen = finish(production.write("Mind the step."))
    assert (chosen.who, chosen.move.line, bool(chosen.move.actions[0].kind)) == ("c2", "Mind the step.", True)
    own = finish(production.edit_program("neutral\nturn deg=20"))
    reworded = finish(production.write("Careful.", own.actions_text(production.scene.names)))
    assert (reworded.program, reworded.move.actions) == (own.program, chosen.move.actions)
    assert production.performance(reworded).speech.line == "Careful."
    with pytest.raises(BadInput, match="at most 500"):
        finish(production.write("x" * 501))


def test_reads_and_edits_go_on_during_generation_and_a_cancel_changes_nothing(production):
    take, cancel = finish(production.propose()), threading.Event()
    production.scripted.speaking.clear()
    production.scripted.gate.clear()
    with ThreadPoolExecutor(1) as pool:
        rerolling = pool.submit(finish, production.reroll(cancel=cancel))
        try:
            assert production.scripted.speaking.wait(30)
            assert production.takes() == [take]
            assert finish(production.edit_program("neutral\nidle")).report.ok
            scene, takes = production.scene, production.takes()
        finally:
            cancel.set()
        assert isinstance(rerolling.exception(), Cancelled)
    assert (production.scene, production.takes()) == (scene, takes)


def test_a_take_that_arrives_after_the_scene_moved_on_is_only_kept(production):
    first = finish(production.propose())
    late = production.reroll()
    while not isinstance(next(late), Token):
        pass
    production.accept()
    assert (finish(late).status, production.scene.take) == ("rerolled", None)
    assert [take.id for take in moves(production)] == [first.id]


def test_a_dead_model_costs_only_the_move_in_flight(production, monkeypatch):
    move(production)
    with monkeypatch.context() as patch, pytest.raises(WorkerDied):
        patch.setattr(production.scripted, "moods", lambda *_: (_ for _ in ()).throw(WorkerDied("Gone.")))
        finish(production.propose())
    assert move(production).who == "c2"


def test_the_word_filter_is_the_scenes(production):
    finish(production.propose())
    production.set_word_filter(False)
    finish(production.reroll())
    assert [cue.filtered for cue in production.scripted.cues] == [True, False]


def test_new_builds_no_body_and_loads_no_model(path, monkeypatch):
    monkeypatch.setattr("core.body.build._built", None)
    with make_scene(path) as production:
        assert production.scripted.calls == []


def test_bodies_are_built_beside_the_download_and_before_the_load(production, monkeypatch):
    both, calls = threading.Barrier(2, timeout=30), production.scripted.calls
    monkeypatch.setattr(production.scripted, "download", lambda *_: both.wait())
    monkeypatch.setattr(
        "core.scene.pipeline.warm_up.build_body", lambda *_: calls.append("body" if calls else both.wait())
    )
    finish(production.warm_up())
    assert calls[1:] == ["body", "load"]


def test_a_shared_scenes_own_model_is_not_downloaded_unasked(path):
    make_scene(path, model="someone/their-model").close()
    with reopen(path) as production:
        models = production._crew.models
        models.is_downloaded = False
        with pytest.raises(Missing, match="someone/their-model"):
            finish(production.propose())
        assert (production.needs_consent, models.calls) == (True, [])
        production.allow_download()
        assert finish(production.propose()).model == "someone/their-model"


def test_a_scene_keeps_its_model_once_a_persona_has_been_used(path):
    make_scene(path, ("Sam:L3N5+", "Maya")).close()
    with reopen(path, profile="tiny") as production:
        finish(production.propose())
    with pytest.raises(BadInput, match="belongs to that model"):
        reopen(path, profile="small")
    with reopen(path) as production:
        assert "135M" in finish(production.reroll()).model
        production.steer("Sam", None)
    with reopen(path, profile="small") as production:
        assert "360M" in finish(production.reroll()).model
        assert "135M" in production.scene.settings.model
        with pytest.raises(BadInput, match="belong to"):
            production.steer("Sam", "upbeat")


def test_a_sitter_gets_up_for_what_fails_from_the_seat(path, monkeypatch):
    perform = Moment.perform

    def fails_seated(moment, take):
        verbs = [beat.verb for beat in take.program.beats]
        is_seated = "hug" in verbs and "stand" not in verbs
        return perform(moment, replace(take, program=read_program(DRAGS_A_FOOT)) if is_seated else take)

    with make_scene(path, set_name="living_room") as production:
        production.direct("Sam sits on the sofa.")
        monkeypatch.setattr(Moment, "perform", fails_seated)
        production.scripted.planned = [{"actions": (Action("hug", "c2"),)}] * 2
        take = finish(production.propose())
    assert take.report.ok and not take.sentence.unsupported
    assert [each.verb for each in take.sentence.steps if each.verb in ("stand", "hug")] == ["stand", "hug"]
