import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

from core.base.progress import finish
from core.program.syntax.parse import program_from_json, read_program
from tests.scenes import listing, make_scene, move

WALK = "neutral\nwalk distance=1.5\n"
DRAGS_A_FOOT = "neutral\nidle @0 48\nkey foot_ik.L loc 0 0,0,0\nkey foot_ik.L loc 40 0.4,0,0 hold"
NEW = ("new", "s.scene", "--situation", "A café")
REPORT = {"ok", "score", "frames", "fps", "errors", "warnings", "checks", "timings"}
MOVE = {
    *[
        "who",
        "to",
        "next",
        "line",
        "actions",
        "sentence",
        "push",
        "seed",
        "model",
        "program",
        "program_by",
        "report",
    ]
}


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_new_and_show_agree(director):
    made = director(
        *NEW, "--cast", "Sam:upbeat@0.3", "--cast", "Jo", "--about", "jo=Runs the place.", "--json"
    )
    shown = director("--json", "show", "s.scene")
    assert (made.status, made.json) == (0, shown.json)
    assert (shown.json["format"], shown.json["situation"], shown.json["turns"]) == (2, "A café", [])
    usual = {"style": "body", "second": None, "second_dose": 0, "secret": "", "present": True, "note": ""}
    usual["energy"] = 0.5
    assert shown.json["cast"] == [
        {
            "name": "Sam",
            "look": "sam",
            "age_years": 31,
            "persona": "upbeat",
            "dose": 0.3,
            "about": "",
            **usual,
        },
        {
            "name": "Jo",
            "look": "maya",
            "age_years": 29,
            "persona": None,
            "dose": 0,
            "about": "Runs the place.",
            **usual,
        },
    ]
    assert listing(Path()) == ["s.scene"]


def test_new_counts_a_scripts_lines_and_names_an_ambiguous_row(director):
    script = write("a.txt", "SAM: Hello.\nHe opens the door.\nPYM, JR.: Oh.\nSAM: Yes.")
    made = director("new", "s.scene", "--script", script, "--cast", "Jo")
    rows = [" ".join(row.partition(" look ")[0].split()) for row in made.out.splitlines()[1:4]]
    assert rows == ["Sam 2 lines", "Pym, Jr. 1 line", "Jo 0 lines"]
    assert made.err.startswith("warning: a.txt: row 2:") and made.err.count("warning") == 1
    assert "a script of 1 move." in director("new", "t.scene", "--script", write("b.txt", "SAM: Hi.")).out


def test_show_gives_moves_and_takes_while_the_scene_is_being_directed(director):
    with make_scene(Path("s.scene"), ("Sam:upbeat", "Maya")) as production:
        finish(production.propose())
        finish(production.reroll())
        finish(production.run(1))
        finish(production.propose())
        finish(production.edit_program("neutral\nwlak"))
        shown, text = director("show", "s.scene", "--takes", "--json").json, director("show", "s.scene").out
    first, second = shown["turns"][0]["moves"]
    assert (first.keys() >= MOVE, first["report"].keys()) == (True, REPORT)
    assert (first["who"], first["to"], bool(first["push"]), second["push"]) == ("Sam", "Maya", True, [])
    assert program_from_json(first["program"]).beats
    assert [(each["turn"], each["status"]) for each in shown["takes"]] == [
        *((1, "rerolled"), (1, "accepted"), (1, "accepted"), (2, "rerolled"), (2, "rejected"))
    ]
    assert first["line"] in text and "NEVER COMPILED" in text


def test_any_text_stays_text(director):
    nasty = '[/bold]\x1b[2J\x9b31m"你好"🎬'
    with make_scene(Path("s.scene"), (nasty, "Maya"), situation=nasty) as production:
        production.direct(nasty)
        finish(production.write(nasty, "waves"))
        production.accept()
    text, shown = director("show", "s.scene", "--takes"), director("show", "s.scene", "--json")
    refused = director("show", f"{nasty[7:]}.scene")
    assert text.out.count("[/bold]") >= 5 and '"你好"🎬' in text.out
    assert not {"\x1b", "\x9b"} & set(text.out + shown.out + refused.err)
    assert shown.json["situation"] == shown.json["open_turn"]["moves"][0]["line"] == nasty


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ((*NEW, "--cast", "Sam:cheery"), 2, "unknown persona 'cheery'"),
        ((*NEW, "--cast", "Sam:L40N1+"), 2, "layers 0 to 31"),
        ((*NEW, "--cast", "Sam:L4N99999+"), 2, "neurons 0 to 2559"),
        ((*NEW, "--cast", "Sam", "--set", "moon"), 2, "unknown set 'moon'"),
        ((*NEW, "--cast", "Sam", "--profile", "smal"), 2, "did you mean 'small'"),
        ((*NEW, "--cast", "Sam", "--about", "Jo=Tall."), 2, "name from the cast"),
        ((*NEW, "--script", "notes.txt"), 2, "no dialogue"),
        (NEW, 2, "--cast"),
        (("new", "nowhere/s.scene", "--situation", "x", "--cast", "Sam"), 2, "no folder nowhere"),
        (("show", "notes.txt"), 2, "not a scene"),
        (("show", "."), 2, "a folder"),
        (("run", "absent.scene"), 2, "no scene at absent.scene"),
        (("run", "notes.txt", "--turns", "0"), 2, "--turns"),
        (("export", "notes.txt", "-o", "a.glb"), 2, "neither a scene nor a sound program"),
        (("export", "notes.txt", "-o", "a.glv"), 2, "did you mean '.glb'"),
        (("check", "notes.txt", "--look", "nobody"), 2, "unknown look"),
        (("animate", "", "--planner"), 2, "empty"),
        (("animate", "waves", "--persona", "cheery"), 2, "unknown persona"),
        (("shwo",), 2, "did you mean 'show'"),
        (("looks", "--jsno"), 2, "--jsno"),
        (("mcp", "nowhere"), 2, "no folder"),
    ],
)
def test_bad_input_gets_one_clear_message(director, arguments, status, message):
    write("notes.txt", "Buy milk.\nfly away\n")
    ran = director(*arguments, "--json")
    assert (ran.status, message in ran.err, message in ran.json["error"]) == (status, True, True)
    assert ran.err.count("director: ") == 1 and "Traceback" not in ran.err
    assert listing(Path()) == ["notes.txt"]


def test_a_model_that_cannot_be_had_is_named(director, tmp_path):
    director(*NEW, "--cast", "Sam")
    ran = director("run", "s.scene", "--model", tmp_path / "no-model")
    assert (ran.status, "no-model" in ran.err, "Traceback" in ran.err) == (3, True, False)
    assert "360M" in director("show", "s.scene", "--json").json["model"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written_gets_a_message(director):
    command = [sys.executable, "-m", "director.commands", "neurons", "list", "--json"]
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr.count("\n"), "No space" in ran.stderr) == (3, 1, True)


def test_only_debug_shows_a_traceback(director, monkeypatch):
    monkeypatch.setattr("core.body.lookbook.looks", lambda: 1 / 0)
    assert "Traceback" not in director("looks").err
    assert "Traceback" in director("looks", "--debug").err


def test_the_desk_refuses_a_file_that_is_no_scene_and_a_pipe(director):
    assert "not a scene" in director(write("notes.txt", "x" * 200)).err
    assert "needs a terminal" in director("--profile", "tiny").err


def test_check_scores_programs_and_its_status_is_the_worst(director):
    good, sliding, bad = (
        write("a.txt", WALK),
        write("b.txt", DRAGS_A_FOOT),
        write("c.json", '{"beats": [{"verb": "wlak"}]}'),
    )
    one = director("check", good, "--json", "--look", "maya")
    assert (one.status, one.json["ok"], one.json.keys() >= REPORT) == (0, True, True)
    assert one.json["checks"]["foot_slide"].keys() >= {"pass", "value", "limit", "unit", "frame"}
    failing = director("check", good, sliding)
    assert (failing.status, "✗ FAIL  foot_slide" in failing.out) == (1, True)
    all_ = director("check", good, sliding, bad, "absent.txt", "--json")
    assert (all_.status, [each["ok"] for each in all_.json]) == (2, [True, False, False, False])
    assert "'walk'" in all_.json[2]["errors"][0]["message"]


@pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender")
def test_blender_gives_the_same_scores(director):

    ours, theirs = (
        director("check", write("a.txt", WALK), "--json", *more).json for more in ((), ("--blender",))
    )
    assert theirs["ok"] and theirs["score"] == pytest.approx(ours["score"], abs=0.01)
    assert theirs["checks"] != ours["checks"]


def test_animate_plans_a_sentence_and_owns_up_to_what_it_cannot_do(director):
    ran = director("animate", "walks 2 m, then swims", "--planner", "--json", "-o", "p.json")
    assert (ran.json["program_by"], ran.json["program"]["beats"][0]["args"]["distance"]) == ("planner", 2)
    assert "swims" in ran.json["unsupported"][0] and "swims" in ran.err
    assert json.loads(Path("p.json").read_text()) == ran.json["program"]
    assert read_program(director("animate", "nods", "--planner").out).beats[0].args["name"] == "nod"


def test_animate_fails_when_it_can_do_nothing_of_the_sentence(director):
    ran = director("animate", "solves an equation", "--planner", "--json")
    assert (ran.status, ran.json["ok"], len(ran.json["unsupported"])) == (1, False, 1)
    assert "passes" not in director("animate", "solves an equation", "--planner").err
    for text, status in (("stands still", 0), ("swims", 1)):
        ran = director("animate", text, "--planner", "--json")
        assert (ran.status, ran.json["ok"]) == (status, not status)


def test_new_takes_several_names_after_one_cast_and_warns_of_a_comma(director):
    ran = director("new", "a.scene", "--cast", "Sam:upbeat", "Jo", "Al,Bo", "--situation", "Rain", "--json")
    assert [each["name"] for each in ran.json["cast"]] == ["Sam", "Jo", "Al,Bo"]
    assert "'Al,Bo' is one character" in ran.err
    assert len(director("new", "--cast", "Sam", "b.scene", "--situation", "Rain", "--json").json["cast"]) == 1


def test_animate_plans_for_the_body_that_was_chosen(director):
    ran = director("animate", "reaches up, then looks ahead", "--planner", "--look", "child", "--json")
    reach, look = (beat["args"]["target"] for beat in ran.json["program"]["beats"])
    assert (ran.status, reach[2] < 1.5, look[2] < 1.27) == (0, True, True)


def test_check_knows_a_scene_from_a_program(director):
    make_scene(Path("s.scene")).close()
    ran = director("check", "s.scene")
    assert (ran.status, "this is a scene" in ran.err) == (2, True)


def test_new_says_how_to_choose_a_look_only_when_it_chose_one(director):
    assert "NAME=LOOK" in director("new", "a.scene", "--situation", "Rain", "--cast", "Ana").out
    assert "NAME=LOOK" not in director("new", "b.scene", "--situation", "Rain", "--cast", "Sam").out


def test_a_program_that_fails_a_check_exports_with_a_warning(director):
    ran = director("export", write("b.txt", DRAGS_A_FOOT), "-o", "b.glb", "--json")
    assert (ran.status, "foot_slide" in ran.err, ran.json["files"]) == (0, True, ["b.glb"])
    assert Path("b.glb").read_bytes().startswith(b"glTF")


def test_a_scene_exports_whatever_its_name_but_never_over_itself(director):
    with make_scene(Path("odd.glb")) as production:
        assert "no accepted move" in director("export", "odd.glb", "-o", "a.png").err
        move(production)
    assert "would overwrite" in director("export", "odd.glb", "-o", "odd.glb").err
    assert director("export", "odd.glb", "-o", "a.png").status == 0
    with Image.open("a.png") as sheet:
        assert len(sheet.getcolors(1 << 24)) > 1000


def test_the_lists(director):
    looks = {each["name"]: each for each in director("looks", "--json").json}
    assert looks["sam"]["height_m"] == pytest.approx(1.79, abs=0.02)
    assert looks["child"]["age_years"] < 13 < looks["maya"]["age_years"]
    qwen = {each["name"]: each for each in director("neurons", "list", "--profile", "qwen", "--json").json}
    assert (len(qwen), qwen["upbeat"]["neurons"]) == (13, ["L5N8348-"])
    assert "upbeat" in director("neurons", "list").out


def test_doctor_says_how_to_mend_what_is_missing(director, monkeypatch):
    monkeypatch.setenv("DIRECTOR_BLENDER", "no-such-blender")
    ran = director("doctor", "--json")
    assert (ran.status, ran.json["checks"]["pictures"]["ok"], ran.json["checks"]["blender"]["ok"]) == (
        3,
        True,
        False,
    )
    assert "DIRECTOR_BLENDER" in ran.json["checks"]["blender"]["detail"]
    assert ran.json["checks"]["film"]["ok"] and ran.json["checks"]["voices"]["ok"]


HEAVY = ("torch", "transformers", "outlines", "pyrender", "bpy", "anny", "piper", "onnxruntime")
IMPORT_THE_FRONT = """
import importlib, pkgutil, sys
import core, director, grammars.vocabulary, render
core.Production, render.Studio
for package in (core, director, grammars, render):
    for found in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        if found.ispkg:
            importlib.import_module(found.name)
for found in pkgutil.walk_packages(director.__path__, "director."):
    if not found.name.endswith("__main__"):
        importlib.import_module(found.name)
"""


def loaded_by(code):
    listing = f"{code}\nimport sys; print(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True)
        .stdout.splitlines()[-1]
        .split()
    )


def test_the_front_imports_no_heavy_library():
    loaded = loaded_by(IMPORT_THE_FRONT)
    assert {"director.app", "core.production", "core.models"} <= loaded
    assert not loaded.intersection(HEAVY)


def test_help_imports_next_to_nothing():
    loaded = loaded_by("from director.commands import main; main(['--help'])")
    assert "typer" in loaded and not loaded & {"numpy", "pydantic", "textual", "mcp"}
