import threading
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.base.errors import BadInput, Cancelled
from core.base.progress import Progress, finish
from core.scene.record.cast import Casting
from core.scene.record.scene import Note
from core.scene.script import read_script
from core.world.move import Action
from tests.scenes import lines, make_scene, move, moves, reopen, statuses


def speakers(production):
    return [production.scene.names[take.who] for take in moves(production)]


def assert_continuous(production):
    performances = production.performances()
    for earlier, later in pairwise(performances):
        for who, person in earlier.end.people.items():
            assert np.allclose(later.start.people[who].place, person.place)
        assert later.start.time_s == pytest.approx(earlier.end.time_s)


def test_a_turn_is_committed_only_when_everyone_has_had_their_part(production):
    move(production)
    with pytest.raises(BadInput, match="still to move: Maya"):
        production.commit()
    with pytest.raises(BadInput, match="Sam has already"):
        finish(production.propose("sam"))
    production.listen()
    with pytest.raises(BadInput, match="Commit it first"):
        finish(production.propose())
    turn = production.commit()
    assert (turn.number, turn.entries[1], production.scene.committed) == (1, Note("listens", "c2"), 1)


def test_two_people_alternate_whoever_begins(production):
    move(production, "Maya")
    finish(production.run(2))
    assert speakers(production) == ["Maya", "Sam", "Maya", "Sam"]
    assert [turn.number for turn in production.turns(last=1, before=2)] == [1]


def test_with_three_whoever_should_answer_goes_next(path):
    with make_scene(path, ("Sam", "Maya", "Jo")) as production:
        production.scripted.planned = [{"next": "c3"}, {"next": "c1", "to": "c1"}, {"next": "c3"}]
        finish(production.run(1))
        assert (speakers(production), production.scene.waiting[0]) == (["Sam", "Jo", "Maya"], "c3")


def test_undo_and_redo_step_through_accepts_and_commits(production):
    finish(production.run(1))
    first, second = moves(production)
    assert [production.undo(), production.undo()] == ["the commit of turn 1", "Maya's move"]
    assert (production.scene.take.id, statuses(production)[second.id]) == (second.id, "pending")
    production.undo()
    assert statuses(production) == {first.id: "pending", second.id: "rerolled"}
    with pytest.raises(BadInput, match="nothing to undo"):
        production.undo()
    production.redo()
    production.accept()
    assert production.redo() == "the commit of turn 1"
    assert (moves(production), production.scene.can_redo, len(production.branches())) == (
        [first, second],
        False,
        1,
    )


def test_turns_that_were_undone_are_never_lost(production):
    finish(production.run(1))
    before = moves(production)
    production.undo()
    production.undo()
    finish(production.reroll())
    production.accept()
    (kept,) = (branch for branch in production.branches() if not branch.is_current)
    production.switch(kept.name)
    assert (kept.turns, moves(production)) == (1, before)


def test_going_back_makes_a_branch_and_keeps_what_came_after(production):
    finish(production.run(2))
    main = moves(production)
    production.branch_from(2, "darker")
    finish(production.run(1))
    assert moves(production)[:2] == main[:2]
    assert moves(production)[2].seed != main[2].seed
    assert set(statuses(production).values()) == {"accepted"}
    production.switch("main")
    assert moves(production) == main
    for bad in (lambda: production.branch_from(4), lambda: production.branch_from(1, "darker")):
        with pytest.raises(BadInput):
            bad()
    with pytest.raises(BadInput, match="did you mean 'darker'"):
        production.switch("darkr")


def test_a_direction_leaves_the_take_under_review(production):
    take = finish(production.propose())
    production.direct("The lights go out.")
    assert production.accept().id == take.id


def test_an_edit_in_place_restages_what_follows_and_is_undone_whole(production):
    production.scripted.planned = [{}, {"actions": (Action("point_at", "c1"),)}]
    finish(production.run(2))
    pending = finish(production.propose())
    before = moves(production)
    edit = finish(production.edit_program("neutral\nturn deg=150\nwalk distance=1.2", before[0]))
    after = moves(production)
    assert (after[0], [t.move for t in after]) == (edit, [t.move for t in before])
    assert [take.origin for take in after] == [take.id for take in before]
    assert after[1].program.beats != before[1].program.beats
    assert (production.scene.committed, production.scene.take.move) == (2, pending.move)
    assert {statuses(production)[take.id] for take in before} == {"rerolled"}
    assert_continuous(production)
    assert production.undo() == "the change of a move in turn 1"
    assert (moves(production), production.scene.take) == (before, pending)
    production.redo()
    assert moves(production) == after


def test_moves_are_inserted_rewritten_and_deleted_in_place(production):
    finish(production.run(2))
    said = lines(production)
    finish(production.insert(moves(production)[1], "Sam", "One more thing.", "nods"))
    finish(production.write("Goodnight.", take=moves(production)[3]))
    finish(production.delete(moves(production)[0]))
    assert lines(production) == ["One more thing.", said[1], "Goodnight.", said[3]]
    assert [len(turn.moves) for turn in production.turns()] == [2, 2]
    assert_continuous(production)


def test_a_later_move_that_now_fails_is_flagged(production, fail_when):
    finish(production.run(1))
    fail_when(lambda program: True)
    finish(production.delete(moves(production)[0]))
    assert [take.flagged for take in moves(production)] == [True]


def test_a_stopped_revision_changes_nothing(production):
    finish(production.run(2))
    scene, takes, cancel = production.scene, production.takes(), threading.Event()
    with pytest.raises(Cancelled):
        job = production.delete(takes[0], cancel)
        finish(job, lambda event: isinstance(event, Progress) and event.fraction and cancel.set())
    assert (production.scene, production.takes()) == (scene, takes)


def test_an_old_take_is_revived_in_its_own_turn(production):
    first = finish(production.propose())
    finish(production.reroll())
    finish(production.run(1))
    assert finish(production.revive(first)).status == "accepted"
    assert moves(production)[0].id == first.id
    with pytest.raises(BadInput, match="already in the scene"):
        finish(production.revive(first))
    assert_continuous(production)


def test_people_join_and_are_renamed_and_recast_mid_scene(production):
    first = move(production)
    pending = finish(production.propose())
    production.rename("Sam", "Samuel")
    jo = finish(production.add_character(Casting("Jo")))
    finish(production.recast("Samuel", "child"))
    assert (production.scene.take.move, production.scene.waiting) == (pending.move, ("c2", jo.id))
    finish(production.run(1))
    assert speakers(production) == ["Samuel", "Maya", "Jo"]
    old, new = (production.performance(take).clips for take in (first, moves(production)[-1]))
    assert (old["c1"].body.look.name, new["c1"].body.look.name, len(old), len(new)) == ("sam", "child", 2, 3)
    with pytest.raises(BadInput, match="both be called"):
        production.rename("Jo", "maya")
    with pytest.raises(BadInput, match="not yet joined"):
        finish(production.insert(first, "Jo", "Hello."))
    production.branch_from(1)
    assert [each.look.name for each in production.scene.cast] == ["sam", "maya"]
    assert finish(production.add_character(Casting("jo"))).id == jo.id


SCRIPT = """SAM: (waves) Anyone home?
SAM: Hello?  I brought "cake" & [tea].
[The lights go out.]
MAYA: (swims) Not again.
JO: It's the fuse.
[A clock strikes.]
"""


def test_a_script_is_followed_verbatim_and_then_the_model_carries_on(path):
    script = read_script(SCRIPT)
    with make_scene(path, ("Maya:upbeat",), script=script, situation="") as production:
        finish(production.propose())
        assert finish(production.reroll()).move.line == "Anyone home?"
        finish(production.run())
        assert lines(production) == [each.line for each in script.lines]
        assert speakers(production) == ["Sam", "Sam", "Maya", "Jo"]
        waved, chosen, swum, _ = moves(production)
        assert "wave" in waved.sentence.english and chosen.move.actions[0].kind
        assert swum.moods["happy"] > 0.5
        assert [each.text for each in production.breakdown().readings if each.undone] == ["swims"]
        notes = [each.text for each in production.turns()[-1].entries if isinstance(each, Note)]
        assert notes == ["The lights go out.", "A clock strikes."]
        production.undo()
        production.undo()
        assert production.scene.script_left == 1
        finish(production.run(2))
        assert [take.line_by for take in moves(production)[3:]] == ["script", "model", "model", "model"]


def test_a_step_that_only_resembles_the_undone_one_is_no_redo(path):
    with make_scene(path, (), script=read_script("SAM: Goodnight.\n[A door shuts.]")) as production:
        move(production)
        production.undo()
        other = finish(production.reroll())
        production.accept()
        assert [take.id for take in moves(production)] == [other.id]
        finish(production.add_character(Casting("Jo", "maya")))
        production.undo()
        finish(production.add_character(Casting("Jo", "child")))
        assert production.scene.character("Jo").look.name == "child"


STEPS = {
    "propose": lambda p: finish(p.propose()),
    "move": move,
    "commit": lambda p: p.commit(),
    "undo": lambda p: p.undo(),
    "redo": lambda p: p.redo(),
    "listen": lambda p: p.listen(),
    "direct": lambda p: p.direct("Thunder."),
    "branch": lambda p: p.branch_from(max(p.scene.committed, 1)),
    "switch": lambda p: p.switch("main"),
    "revive": lambda p: [finish(p.revive(take)) for take in p.takes()[:1]],
    "delete": lambda p: [finish(p.delete(take)) for take in moves(p)[:1]],
}


@settings(max_examples=10, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*STEPS, "move", "undo"]), min_size=10, max_size=14))
def test_any_directing_keeps_the_record_sound(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("any") / "a.scene"
    with make_scene(path) as production:
        for step in steps:
            scene = production.scene
            try:
                STEPS[step](production)
            except BadInput:
                assert production.scene == scene
        scene, accepted, pending = production.scene, set(), set()
        for branch in production.branches():
            production.switch(branch.name)
            assert_continuous(production)
            accepted |= {take.id for take in moves(production)}
            pending |= {production.scene.take.id} if production.scene.take else set()
        production.switch(scene.branch)
        shown = statuses(production)
        assert {take for take in shown if shown[take] == "accepted"} == accepted
        assert {take for take in shown if shown[take] == "pending"} == pending - accepted
    with reopen(path) as production:
        assert production.scene == scene
