import pytest

from core.program.moods import full_style, mixed_style
from core.program.problems import Problem
from core.program.syntax.completion import hints_at, line_of, restyled
from core.program.syntax.parse import program_to_json_text, read_program


def at_cursor(marked):
    rows = marked[: marked.index("|")].split("\n")
    return hints_at(marked.replace("|", ""), len(rows) - 1, len(rows[-1]))


@pytest.mark.parametrize(
    ("marked", "completions"),
    [
        ("ha|\nidle", ["happy"]),
        ("x\nwa|", ["walk", "walk_to"]),
        ("x\nwalk distance=2 |", ["speed=", "mood="]),
        ("x\ngesture name=shr|", ["shrug"]),
        ("x\nexpress keys=smile:1,fro|", ["frown"]),
        ("x\nstyle arm_s|", ["arm_swing="]),
        ("x\nidle id=wait\njump +w|", ["wait"]),
        ("x\npose\n at 4 head tilt left; arm.L upper up, elbow t|", ["tight"]),
        ("x\nkey hand_ik.L |", ["loc", "rot"]),
        ('{"beats": [{"verb": "ju|', ["jump"]),
        ('{"beats": [{"verb": ju|', ['"jump"']),
        ('{"beats": [{"args": {"d|"}, "verb": "turn"}]}', ["deg"]),
        ('{"beats": [{"verb": "pose", "args": {"keys": [{"spec": {"head": {"tilt": "r|', ["right"]),
        ('{"keys": [{"ease": "l|', ["linear"]),
    ],
)
def test_completions(marked, completions):
    assert [each.text for each in at_cursor(marked).completions] == completions


@pytest.mark.parametrize("marked", ["x\nturn deg=-4|", '{"beats": [{"verb": "turn", "args": {"deg": 4|}}]}'])
def test_the_range_is_shown(marked):
    assert at_cursor(marked).help == "deg: -180 to 180"


def test_a_path_has_a_line_in_both_forms():
    text = "x\n\nidle\nturn deg=5\n"
    problem = Problem("beats[1].args.deg", "")
    as_json = program_to_json_text(read_program(text))
    assert line_of(text, problem) == 4
    assert '"turn"' in as_json.split("\n")[line_of(as_json, problem) - 1]
    assert line_of(text, Problem("line 3", "")) == 3


def test_changing_the_mood_restyles_and_nothing_else_does():
    old = read_program("sad at 0.5: x\nstyle head_drop_deg=14\nidle")
    assert restyled(old, read_program("sad at 0.5: y\nstyle head_drop_deg=14\nidle")).style == old.style
    edited = restyled(old, read_program("proud at 1: x\nstyle head_drop_deg=14 lift_cm=12\nidle"))
    assert edited.style == {**mixed_style({"proud": 1}), "lift_cm": 12}
    assert (
        full_style(restyled(old, read_program("neutral\nstyle head_drop_deg=14\nidle")))["head_drop_deg"] == 0
    )
