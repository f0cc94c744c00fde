import threading

import pytest

from core.base.errors import Cancelled
from core.base.progress import finish
from core.scene.breakdown.live import read_live
from core.scene.record.scene import Note
from tests.scenes import make_scene, move, moves


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    cast = ("Sam", "Maya", "Old Tom=sam", "Dr. J (ret.)=sam")
    with make_scene(tmp_path_factory.mktemp("four") / "s.scene", cast) as production:
        return finish(production.at_rest()).start


@pytest.mark.parametrize(
    ("text", "deeds"),
    [
        ("The lights go out. A cup falls near Maya. All is quiet.", ""),
        ("Sam's phone rings.", "hears the phone"),
        ("Suddenly, sam sits down.", "Sam sits down"),
        ("The lights go out and Maya gasps", "Maya gasps"),
        ("Sam points at Maya, and Old Tom sits.", "Sam points at Maya; Old Tom sits down"),
        ("Sam looks at Maya and Old Tom sadly.", "Sam looks at Maya; Sam looks at Old Tom"),
        ("Sam, Maya and Old Tom bow.", "Sam bows; Maya bows; Old Tom bows"),
        ("Maya sits. Sam nods. She sighs.", "Maya sits down; Sam nods; Maya sighs"),
        ("Everyone laughs.", "Sam laughs; Maya laughs; Old Tom laughs; Dr. J (ret.) laughs"),
        ("Exit Sam and Maya. Enter Maya.", "Sam leaves; Maya leaves; Maya comes in"),
        ("Exit signs glow.", ""),
        ("Sam leaves. Maya calls Sam back.", "Sam leaves; Sam comes in"),
        ("Dr. J (ret.) nods", "Dr. J (ret.) nods"),
    ],
)
def test_who_does_what_is_found(world, text, deeds):
    assert "; ".join(str(deed) for each in read_live(text, world, {})[0] for deed in each.deeds) == deeds


def test_a_pronoun_that_could_be_several_people_is_reported(path):
    with make_scene(path, ("Sam", "Tom=sam")) as production:
        assert production.direct("He waves.").unsupported == ("“he” is taken for Sam",)


def test_a_loaded_model_reads_what_the_rules_do_not(production):
    production.scripted.restatements = {"Sam makes himself scarce.": "Sam leaves"}
    assert production.direct("Sam makes himself scarce.").takes == ()
    finish(production.warm_up())
    assert len(production.direct("Sam makes himself scarce.").takes) == 1
    assert production.scene.outside == ("c1",)


def test_whoever_is_named_acts_without_a_model_and_keeps_their_part_in_the_turn(path):
    with make_scene(path, set_name="cafe") as production:
        (take,) = production.direct("Dusk. Sam sits down.").takes
        assert production.performance(take).end.people["c1"].posture == "sit"
        assert (take.status, take.move.line, production.scripted.calls) == ("accepted", "", [])
        assert production.scene.turn.entries == (Note("direction", text="Dusk. Sam sits down."), take)
        assert production.scene.waiting == ("c1", "c2")
        assert production.performance(move(production)).start.people["c1"].posture == "sit"
        assert production.scripted.cues[-1].record == ("Dusk. Sam sits down.",)


def test_a_direction_is_one_step_and_the_take_under_review_follows_it(production):
    pending = finish(production.propose())
    assert len(production.direct("Maya crouches and Sam waves.").takes) == 2
    assert production.scene.take.move == pending.move
    assert production.performance(production.scene.take).start.people["c2"].posture == "crouch"
    assert (production.undo(), production.scene.turn.entries) == ("a stage direction", ())
    assert production.scene.take.id == pending.id


def test_a_direction_sends_someone_out_and_calls_them_back(production):
    finish(production.propose())
    production.direct("Sam leaves the room. A safe is opened.")
    assert (production.scene.take, production.scene.waiting) == (None, ("c2",))
    assert "Sam is outside" in production.direct("Sam waits in the car.").unsupported[0]
    (back,) = production.direct("The safe is shut. Sam comes back.").takes
    assert production.performance(back).end.people["c1"].present
    move(production)
    assert production.scripted.cues[-1].record == ("Sam leaves the room.", back.move)
    finish(production.delete(moves(production)[0]))
    assert production.scene.outside == ()


def test_the_ways_of_coming_back(path):
    with make_scene(path, set_name="cafe") as production:
        production.direct("Sam goes home.")
        for words in ("re-enters", "returns to the room", "bursts in", "comes back to the table"):
            assert production.direct(f"Sam {words}.").unsupported == production.scene.outside == (), words
            production.undo()
        for words in ("does not come back", "is in the car", "listens at the door"):
            assert production.direct(f"Sam {words}.").takes == (), words


def test_what_cannot_be_acted_stays_text_and_two_people_shake_hands_once(production):
    directed = production.direct("Maya remembers the war.")
    assert directed.takes == () and directed.unsupported[0].startswith("Maya remembers the war")
    assert production.scene.turn.entries == (Note("direction", text="Maya remembers the war."),)
    assert len(production.direct("Sam and Maya shake hands.").takes) == 1


def test_a_stopped_direction_changes_nothing(production):
    (stop := threading.Event()).set()
    with pytest.raises(Cancelled):
        finish(production.stage_direction("Sam waves.", stop))
    assert not production.scene.can_undo
