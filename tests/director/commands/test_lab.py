"""`train` and `eval`, with the real `tiny` model."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

from core.base.progress import finish
from core.lab.jobs import cluster
from core.lab.judge.asks import Ask, Prompt, prompt_lines
from core.models.weights.adapters import find_adapter
from core.models.weights.profiles import find_profile
from director.commands.research import lab
from tests.scenes import make_scene

PROMPTS = [
    Prompt(text="jumps", asks=(Ask(do="jump"),), group="right"),
    Prompt(text="nods", asks=(Ask(do="gesture", way="wave"),), group="wrong"),
    Prompt(text="juggles", asks=(), group="wrong"),
]
TRAIN = "train --profile tiny --examples 16 --rounds 1 --prompts 1 --samples 2 --rank 2 --score-on one.jsonl"


@pytest.fixture(autouse=True)
def prompts(director, monkeypatch):
    monkeypatch.setenv("DIRECTOR_DATA", str(Path("data").absolute()))
    Path("three.jsonl").write_text(prompt_lines(PROMPTS))
    Path("one.jsonl").write_text(prompt_lines(PROMPTS[:1]))


def test_the_whole_loop_is_killed_resumed_and_put_to_use(director):
    with make_scene(Path("own.scene")) as production:
        finish(production.write("Hello.", "waves"))
        production.accept()
    arguments = [*TRAIN.split(), "--scene", "own.scene"]
    with subprocess.Popen(
        [sys.executable, "-m", "director.commands", *arguments], stderr=subprocess.PIPE, text=True
    ) as running:
        next(row for row in running.stderr if "Supervised: scoring" in row)
        assert "Another `director train`" in director(*arguments).err
        running.send_signal(signal.SIGKILL)
    Path("own.scene").unlink()
    ran = director(*arguments, "--use", "--json")
    before, resumed, _ = ran.err.partition("Round 1: loss")
    assert resumed and "Generating" not in before and "Supervised: loss" not in before
    assert [(each["name"], each["prompts"]) for each in ran.json["stages"]] == [
        ("Supervised", 1),
        ("Round 1", 1),
        ("Second pass", 1),
        ("Third pass", 1),
        ("Deeds", 1),
    ]
    assert "of 10 each, and 2 from a director's own scenes" in Path("animator/README.md").read_text()
    assert str(find_adapter(find_profile("tiny").animator).folder) == ran.json["installed"]
    scored = director("eval", "animator", "--score-on", "one.jsonl", "--json").json
    assert all(scored[name] == ran.json["stages"][-1][name] for name in ("do_it", "compile", "pass_checks"))
    Path("animator/adapter_model.safetensors").write_bytes(b"cut")
    assert "animator is not a usable LoRA" in director("eval", "animator", "--score-on", "one.jsonl").err
    assert "adapter_model.safetensors already exists" in director(*arguments).err
    assert Path("animator/adapter_model.safetensors").read_bytes() == b"cut"
    other = director(*arguments, "--seed", "5")
    assert (other.status, "holds a run with other seed" in other.err) == (2, True)


def test_a_named_model_is_the_one_that_is_trained():
    medium = find_profile("medium")
    assert (lab._base(None, medium.speaker), lab._base("medium", None)) == (medium.speaker, medium.animator)


def test_the_planner_is_scored_by_group_and_its_misses_are_shown(director):
    ran = director("eval", "planner", "--score-on", "three.jsonl", "--misses")
    assert "not seen: wave" in ran.out and "jumps" not in ran.out
    assert [row.split()[:2] for row in ran.out.splitlines()[-3:]] == [
        ["right", "1/1"],
        ["wrong", "0/1"],
        ["all", "1/2"],
    ]


def test_a_cluster_does_the_work_and_gives_the_same_scores(director):
    arguments = ("eval", "planner", "--score-on", "three.jsonl", "--json")
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
        spread = director(*arguments, "--scheduler", local.scheduler_address)
        assert "first_tries" in local.scheduler.task_prefixes
        address = local.scheduler_address
    assert spread.json == director(*arguments).json
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cluster, "CONNECT_S", 0.5)
        gone = director(*arguments, "--scheduler", address)
    assert (gone.status, "No Dask scheduler answers" in gone.err) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("eval plannr", "is not planner, untrained, or a folder"),
        ("eval .", "is not an animator"),
        ("eval --profile tiny", "has no animator"),
        ("eval planner --score-on none.jsonl", "can't read none.jsonl"),
        ("eval planner --scheduler nonsense://", "not a scheduler's address"),
        ("train --samples 0", "samples must be from 2"),
        ("train --scene none.scene", "none.scene"),
        ("train --profile tiny -o .", "holds no run of `director train`"),
        ("train --profile tiny -o one.jsonl", "holds no run of `director train`"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(director, arguments, cause):
    ran = director(*arguments.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert sorted(each.name for each in Path().iterdir()) == ["one.jsonl", "three.jsonl"]
