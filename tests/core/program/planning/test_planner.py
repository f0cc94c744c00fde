import pytest

from core.program.english.parse import parse_sentence
from core.program.moods import mixed_style, plan_mood
from core.program.planning.planner import plan, safe_plan
from core.program.syntax.parse import program_to_text
from tests.rehearsal import facing, passing, pitch, posed


def test_the_style_mixes_every_mood_and_the_plan_names_the_strongest():
    program = plan(parse_sentence("waves"), {"sad": 0.62, "angry": 0.18, "neutral": 0.2}, fps=30)
    assert program.plan == "sad at 0.6: gesture; express"
    assert program.style == mixed_style({"sad": 0.62, "angry": 0.18})
    assert (program.clip.fps, program.clip.frames) == (30, None)


def test_with_no_mood_the_body_is_neutral():
    program = plan(parse_sentence("waves"))
    assert (program.plan, program.style) == ("neutral: gesture", {})
    assert plan(parse_sentence("waves"), {"neutral": 0.9, "sad": 0.1}).plan.startswith("neutral:")


def test_a_mood_in_the_sentence_outweighs_the_models():
    assert plan_mood(plan(parse_sentence("waves angrily"), {"happy": 1}).plan) == ("angry", 0.8)


def test_the_moods_face_lasts_through_the_line_and_yields_to_a_chosen_one():
    face = plan(parse_sentence("nods"), {"happy": 1}, speech_s=6).beats[-1]
    assert (face.verb, face.start, face.dur) == ("express", 0, 144)
    assert [beat.args["keys"] for beat in plan(parse_sentence("frowns"), {"happy": 1}).beats] == [
        {"frown": 0.8}
    ]


def test_things_done_at_once_start_together_and_the_next_waits_for_the_legs():
    _, walk, smile, bow = plan(parse_sentence("nods, then smiles while walking 4 m, then bows")).beats
    assert walk.after == smile.after == "b0"
    assert bow.after == walk.id
    assert smile.dur > 4 * 24


def test_rerolls_differ_repeatably_and_keep_what_was_asked():
    sentence = parse_sentence("waves twice with the left hand, then salutes")
    programs = [plan(sentence, seed=5, attempt=attempt) for attempt in range(8)]
    assert len({repr(each.beats) for each in programs}) == 8
    assert programs[3] == plan(sentence, seed=5, attempt=3)
    assert {(each.beats[0].args["side"], each.beats[0].args["times"]) for each in programs} == {("L", 2)}


def test_a_long_slow_walk_is_sped_up_to_fit():
    speed = plan(parse_sentence("walks 50 m"), {"sad": 1}).beats[0].args["speed"]
    assert 50 / speed * 24 < 1440


@pytest.mark.parametrize("moods", [None, {"exhausted": 1}])
def test_the_last_resort_stays_put_in_a_neutral_body(moods):
    program = safe_plan(moods)
    assert {beat.verb for beat in program.beats} <= {"idle", "express"}
    assert program.style == {}


def performed(text):
    first, *rest = program_to_text(plan(parse_sentence(text))).splitlines()
    return passing(*rest, plan=first)


@pytest.mark.parametrize(
    ("text", "angle"),
    [("bends forward {}", pitch), ("lowers the head {}", pitch), ("turns the head {} left", facing)],
)
def test_slightly_and_deeply_change_how_far_the_body_goes(text, angle):
    slight, plain, deep = (
        angle(posed(performed(text.format(word))), "head").max() for word in ("slightly", "", "deeply")
    )
    assert 5 < slight < plain - 8 < deep - 16


def test_a_sized_pose_gives_way_to_the_next():
    joints = posed(performed("turns the head 30 degrees left, then turns the head right"))
    plain = posed(performed("turns the head right"))
    assert facing(joints, "head").max() == pytest.approx(30, abs=4)
    assert facing(joints, "head").min() == pytest.approx(facing(plain, "head").min(), abs=3)


@pytest.mark.parametrize("text", ["nods 6 times {}", "waves {}", "turns around {}", "tilts the head {}"])
def test_quickly_and_slowly_change_how_long_it_takes(text):
    quick, plain, slow = (performed(text.format(word)).seconds for word in ("quickly", "", "slowly"))
    assert quick < plain < slow
