import json

import pytest

from core.program.problems import BadProgram
from core.program.schema import Beat, ClipSettings, Key, PoseKey, Primitive, Program
from core.program.syntax.parse import program_to_json_text, read_program, read_program_file

TEXT = """\
proud at 0.4: à la café
25 300 7 0.2
style lean_deg=-2
walk_to target=0.5,-2 @4
express keys=smile:0.5,browInnerUp:0.2 +b0 30
pose +b0
 at 10 arm.R upper out, hand ear.L; hands apart
 at 20 chest rot 5,0,-5; hand_ik.L loc 0,0,0.1, rot 1,2,3
primitive b0 gait lift_cm=9
key frown value 50 0.7 hold add linear pin blend=3
"""
POSES = (
    PoseKey(10, spec={"arm.R": {"upper": "out", "hand": "ear.L"}, "hands": "apart"}),
    PoseKey(20, set={"chest": {"rot": (5, 0, -5)}, "hand_ik.L": {"loc": (0, 0, 0.1), "rot": (1, 2, 3)}}),
)
PROGRAM = Program(
    "proud at 0.4: à la café",
    ClipSettings(25, 300, 7, 0.2),
    {"lean_deg": -2},
    (
        Beat("b0", "walk_to", {"target": (0.5, -2)}, start=4),
        Beat("b1", "express", {"keys": {"smile": 0.5, "browInnerUp": 0.2}}, after="b0", dur=30),
        Beat("b2", "pose", {"keys": POSES}, after="b0"),
    ),
    (Key("frown", "value", 50, 0.7, "add", "linear", 3, hold=True, pin=True),),
    (Primitive("b0", "gait", {"lift_cm": 9}),),
)
JSON = program_to_json_text(PROGRAM)

SAVINGS = {
    "as it is": lambda text: text,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: f"\n\n{text}\n \n\n",
    "indented": lambda text: text.replace("\n", " \n\t"),
    "fenced": lambda text: f"Here it is:\n\n```json\n{text}```\nEnjoy.",
    "commented": lambda text: f"// first try\n{text}# the end",
    "capitals": lambda text: text.upper().replace("TRUE", "true").replace(PROGRAM.plan.upper(), PROGRAM.plan),
}


def problems(source):
    with pytest.raises(BadProgram) as raised:
        read_program(source)
    return [(each.where, each.message) for each in raised.value.problems]


@pytest.mark.parametrize("form", [TEXT, JSON], ids=["text", "json"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_every_way_of_saving_reads_the_same(form, saving):
    program = read_program(SAVINGS[saving](form))
    if saving == "capitals" and form is JSON:
        # Ids are the writer's own words, and keep their case.
        program = read_program(program_to_json_text(program).replace('"B', '"b'))
    assert program == PROGRAM


def test_json_may_have_comments_and_trailing_commas_but_strings_keep_theirs():
    program = read_program('{"plan": "a, ] // b /* c */", /* why */ "beats": [{"verb": "idle",}, // one\n],}')
    assert (program.plan, len(program.beats)) == ("a, ] // b /* c */", 1)


def test_a_beat_with_no_timing_follows_in_text_and_starts_at_0_in_json():
    assert read_program("x\nidle id=wait\njump").beats[1].after == "wait"
    assert read_program('{"beats": [{"verb": "idle"}, {"verb": "jump"}]}').beats[1].start == 0


def test_a_style_left_out_is_not_an_empty_one():
    assert read_program("sad: x\nidle").style is None
    assert read_program("sad: x\nstyle\nidle").style == {}
    assert read_program('{"style": {}, "beats": [{"verb": "idle"}]}').style == {}


@pytest.mark.parametrize(
    ("line", "verb", "args"),
    [
        ("walk_to ahead=1.5 right=1", "walk_to", {"target": (-1, -1.5)}),
        ("look_at behind=2 left=1 height=0.5", "look_at", {"target": (1, 2, 0.5)}),
        ("walk target=[1, −2]  # by the door", "walk_to", {"target": (1, -2)}),
        ("run_to distance = 3", "run", {"distance": 3}),
        ("sit stay", "sit", {"stay": True}),
        ("hand side=left shape=Fist", "hand", {"side": "L", "shape": "fist"}),
    ],
)
def test_loose_beats(line, verb, args):
    (beat,) = read_program(f"a plan\n{line}").beats
    assert (beat.verb, beat.args) == (verb, args)


def test_the_plan_may_be_left_out_but_is_never_mistaken_for_a_beat():
    assert [beat.verb for beat in read_program("walk distance=2\njump").beats] == ["walk", "jump"]
    assert read_program("jump\n24 auto 0 0.3\njump").plan == "jump"
    assert len(read_program("jump\njump height=0.2").beats) == 1


def test_all_errors_come_at_once_with_their_lines_and_the_nearest_names():
    found = problems(
        "x\nstyle arm_swng=1\nwlak distance=2\nturn deg=400 +b9\nwave\npose\n at 3 head tilt lfet"
    )
    assert [where for where, _ in found] == [f"line {n}" for n in (2, 3, 4, 4, 5, 7)]
    wanted = "'arm_swing'", "'walk'", "-180 to 180", "unknown beat 'b9'", "name=wave", "'left'"
    assert all(part in message for part, (_, message) in zip(wanted, found, strict=True))


def test_json_errors_have_paths():
    data = {"clip": {"fps": 60}, "beats": [{"verb": "turn", "args": {"degs": 9}}], "keys": [{"ctrl": "hed"}]}
    assert {where for where, _ in problems(json.dumps(data))} == {
        *("clip.fps", "beats[0].args.degs", "beats[0].args", "keys[0]", "keys[0].ctrl")
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "empty"),
        ("only a plan", "no beats"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("x\nturn deg=nan", "NaN"),
        ('{"beats": [{"verb": "turn", "args": {"deg": -Infinity}}]}', "infinity"),
        ('{"beats": [{"verb": "idle"}], "props": [1e999]}', "infinity"),
        ('{"clip": {"seed": ' + "9" * 5000 + "}}", "seed"),
        ("x\nidle\n" + " " * 1_000_000, "1 MB"),
        ("x\n24 1441\nidle", "1440"),
        ("x\n" + "idle\n" * 65, "limit of 64"),
        ("x\n" + "".join(f"key smile {n} 1\n" for n in range(513)), "limit of 512"),
        ("x\npose\n" + "".join(f" at {n} hands apart\n" for n in range(9)), "limit of 8"),
        ('{"props": ' + "[" * 100_000, "32 levels"),
        ("x\n24 50\nkey smile 50 1", "past the clip"),
        ("x\nidle +b1\nidle +b0", "cycle: b0 after b1 after b0"),
        ("x\nidle id=a\nidle id=a", "already has the id"),
        ("x\nidle @0 +b0", "not both"),
        ("x\nkey head rot 3 0,90,0", "-80 to 80"),
        ("x\nkey head loc 3 0,0,0", "channel of head"),
        ("x\nwalk distance=1,5", "must be a number"),
        ("x\nwalk distance=1 distance=2", "twice"),
        ('{"plan": "a", "plan": "b", "beats": [{"verb": "idle"}]}', "twice"),
        ('{"beats": [{"verb": "walk", "args": {"distance": true}}]}', "not true"),
        ('{"plan": "\\ud800"}', "must be text"),
        ("{“plan”: 1}", "straight double quotes"),
        ("x\nidle\n at 3 hands apart", "under a pose"),
        ("x\npick_up", "target"),
        ("x\nsit on=1,2", "on must be text"),
        ("x\n" + "nonsense a b\n" * 20_000, "limit of 64"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_refusals_name_their_cause(source, cause):
    assert any(cause in message for _, message in problems(source))


def test_messages_carry_no_escape_codes():
    for source in ("x\n\x1b[2J a=1", '{"\\u001b[2J": 1}', "x\nidle id=\x1bc\nidle +zz"):
        assert all(f"{where}{message}".isprintable() for where, message in problems(source))


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(BadProgram, match="No such file"):
        read_program_file(tmp_path / "gone.json")


def test_commas_brackets_and_comments_inside_json_strings_are_text():
    plan = "a, ] // b /* " + "[" * 40
    source = json.dumps({"plan": plan, "beats": [{"verb": "idle"}]}).replace("}]", "}, /* ] */ ]")
    assert read_program(source).plan == plan
    for broken in ('{"beats": [,]}', '{"beats": [{"verb": "idle"},,]}'):
        with pytest.raises(BadProgram, match="not valid JSON"):
            read_program(broken)
