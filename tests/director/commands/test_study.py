"""`study`, with the real `tiny` model and real bodies."""

import csv
import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from benchmarks.processes import ask_each, command_line
from tests.director.driving import seated

STUDY = "study --profile tiny --conditions none,L15N7+@0.6 --controls random --turns 1 --situations one.txt"
FILES = (
    "moves.jsonl",
    "words.csv",
    "words_paired.csv",
    "body.csv",
    "other.csv",
    "stepped_in.csv",
    "report.html",
    "manifest.json",
)


@pytest.fixture(scope="module")
def killed_and_resumed(tmp_path_factory):
    """The folder of a study in one process, which was killed after its first run, and what resuming said."""
    folder = tmp_path_factory.mktemp("studying")
    (folder / "one.txt").write_text("A lift is stuck.")
    command = [sys.executable, "-m", "director.commands", *STUDY.split()]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as running:
        next(row for row in running.stderr if row.startswith("2 of 6 moves"))
        running.send_signal(signal.SIGKILL)
    return folder / "study", subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def test_it_resumes_and_reports_every_move(killed_and_resumed):
    study, resumed = killed_and_resumed
    assert "0 of 6" not in resumed.stderr and "Sam's body" in resumed.stdout
    rows = [json.loads(line) for line in (study / "moves.jsonl").read_text().splitlines()]
    assert [(each["condition"], each["who"]) for each in rows[::2]] == [
        (name, "Sam") for name in ("none", "L15N7+@0.6", "L15N7+@0.6 (random)")
    ]
    for each in rows:
        assert (
            "".join(each["token_texts"]).split() == each["line"].split()
            and "A lift is stuck." in each["prompt"]
        )
        assert (each["logprobs_pushed"] != each["logprobs_unpushed"]) == bool(each["push"])
    assert [bool(each["push"]) for each in rows] == [False, False, True, False, True, False]
    drawn = [each for each in rows[2]["logprobs_unpushed"] if each is not None]
    _, pushed, _ = csv.DictReader((study / "words.csv").read_text().splitlines())
    assert float(pushed["fluency"]) == pytest.approx(sum(drawn) / len(drawn), abs=1e-4)
    manifest = json.loads((study / "manifest.json").read_text())
    assert [each["push"] for each in manifest["runs"]] == [each["push"] for each in rows[::2]]
    _, real, random = manifest["conditions"]
    assert (random["push"], random["matched_to"]) == (None, real["push"]) and rows[4]["push"][0]["random"]
    (model,) = manifest["models"]
    assert model["revision"] and "8-bit weights" in model["precision"] and manifest["versions"]["onnxruntime"]


def test_a_cluster_whose_worker_is_killed_gives_the_same_results(killed_and_resumed, director, monkeypatch):
    monkeypatch.setenv("OMP_WAIT_POLICY", "PASSIVE")
    Path("one.txt").write_text("A lift is stuck.")
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **addresses) as local,
        Client(local, set_as_default=False) as client,
        ThreadPoolExecutor(1) as beside,
    ):
        studying = beside.submit(director, *STUDY.split(), "--scheduler", local.scheduler_address)
        victim = psutil.Process(local.workers[0].pid)
        # Its model's process shows that it is in the middle of a run.
        while not any("core.models" in each for each in ask_each(victim.children(), command_line)):
            assert not studying.done(), studying.result().err
            client.nthreads()
        victim.kill()
        assert studying.result().status == 0
    for name in FILES:
        assert Path("study", name).read_bytes() == (killed_and_resumed[0] / name).read_bytes(), name


def test_runs_of_the_first_format_are_measured_again_and_named(killed_and_resumed, director):
    Path("one.txt").write_text("A lift is stuck.")
    shutil.copytree(killed_and_resumed[0], "study")
    old = json.loads((file := Path("study/work/00-none-1.json")).read_text())
    for row in old["rows"]:
        del row["arm_swing_deg"]
        row.update(arm_swing=1.0, head_drop_deg=35.0, style_written=True)
    file.write_text(json.dumps({name: value for name, value in old.items() if name != "format"}))
    assert "1 of the 3 runs were made by an earlier director" in director(*STUDY.split()).err
    assert Path("study/body.csv").read_bytes() == (killed_and_resumed[0] / "body.csv").read_bytes()
    assert json.loads(Path("study/manifest.json").read_text())["remeasured"] == ["00-none-1"]


def test_an_edited_table_is_replaced_only_with_force(killed_and_resumed, director):
    Path("one.txt").write_text("A lift is stuck.")
    shutil.copytree(killed_and_resumed[0], "study")
    (table := Path("study/body.csv")).write_text("My sums")
    ran = director(*STUDY.split())
    assert ran.status == 2 and f"{table} already exists" in ran.err and "--force" in ran.err
    assert table.read_text() == "My sums"
    assert director(*STUDY.split(), "--force").status == 0
    assert table.read_bytes() == (killed_and_resumed[0] / "body.csv").read_bytes()


def test_another_design_never_overwrites_it(killed_and_resumed, director):
    Path("one.txt").write_text("A boat.")
    ran = director(*STUDY.split(), "-o", killed_and_resumed[0])
    assert ran.status == 2 and "other situations" in ran.err


@pytest.mark.usefixtures("own_folder")
async def test_a_run_is_picked_watched_and_continued_in_the_app(killed_and_resumed):
    async with seated(killed_and_resumed[0]) as seat:
        await seat.type("random")
        await seat.press("enter")
        assert "A lift is stuck." in seat.text
        await seat.press("enter")
        assert seat.scene.cast[0].persona.startswith("L15N7+~") and seat.desk.selection.whole
        await seat.press("escape", "n")
        assert seat.scene.take.turn == 2 and seat.scene.settings.word_filter
        await seat.press("ctrl+o")
        assert "Studies" in seat.text
