"""Adding seeds to a study, and fixing its line. The model is scripted, and the bodies are real."""

import json
from pathlib import Path

import pytest

from core.models.messages.requests import Trace
from core.production import Production
from tests.scripted import ScriptedModels

STUDY = ("study", "--conditions", "none,upbeat", "--turns", "1", "--situations", "one.txt")
WALK = "walks 0.5 m ahead"


class Traced(ScriptedModels):
    """Also stands in for the study's `Warm`."""

    def __call__(self, profile):
        self.profile = profile
        return self

    def speak(self, cue, cancel=None):
        move = yield from super().speak(cue, cancel)
        yield Trace(cue.seed, "", (1,), (move.line,), (-1.0,), (-1.0 - cue.seed % 5,), ())
        return move

    def facts(self):
        return {}

    def release(self):
        pass


@pytest.fixture
def models(director, monkeypatch):
    Path("one.txt").write_text("A lift is stuck.")
    models = Traced()
    for module in ("running", "conduct"):
        monkeypatch.setattr(f"core.lab.study.{module}.WARM", models)
    return models


def contents(folder):
    """The results' bytes, and the names of the other files."""
    files = sorted(each for each in Path(folder).rglob("*") if each.is_file())
    return {str(each.relative_to(folder)): each.parent.name == folder and each.read_bytes() for each in files}


def test_adding_a_seed_makes_only_its_runs_and_equals_a_study_begun_with_both(director, models):
    assert director(*STUDY, "--seeds", "4").status == 0
    with Production.open("study/scenes/00-none-1.scene", models=models) as watched:
        watched.direct("The light goes out.")
        ran = director(*STUDY, "--seeds", "3,4")
        assert ran.status == 2 and "is open in another director" in ran.err
    changed, models.cues = Path("study/scenes/00-none-1.scene").read_bytes(), []
    assert director(*STUDY, "--seeds", "3,4").status == 0 and len(models.cues) == 4
    assert Path("study/scenes/00-none-1-seed-4.scene").read_bytes() == changed
    assert director(*STUDY, "--seeds", "3,4", "-o", "whole").status == 0
    assert contents("study") == contents("whole") and "words_paired.csv" in contents("study")
    ran = director(*STUDY, "--seeds", "5")
    assert ran.status == 2 and "Give --seeds 3,4,5" in ran.err and contents("study") == contents("whole")


def test_with_a_fixed_line_only_the_body_differs(director, models):
    ran = director(*STUDY[:3], "--line", "Well, here we are.", "--line", "Go.", "--json")
    assert (
        ran.status == 0
        and not models.cues
        and list(ran.json["tables"]) == ["body", "body_paired", "stepped_in"]
    )
    rows = [json.loads(line) for line in Path("study/moves.jsonl").read_text().splitlines()]
    assert [(each["who"], each["line"]) for each in rows] == [
        ("Sam", "Well, here we are."),
        ("Sam", "Go."),
    ] * 2
    assert len({each["sentence"] for each in rows}) == 1
    (paired,) = ran.json["tables"]["body_paired"]
    assert (paired["mood"], paired["mood_share"]["value"]) == ("happy", 1)
    assert paired["arm_swing_deg"]["n"] == 2 and paired["arm_swing_deg"]["value"] > 2


def test_a_fixed_action_that_can_t_be_done_is_refused_before_anything_is_made(director, models):
    ran = director(*STUDY[:3], "--line", "Go.", "--action", "juggles three geese")
    assert ran.status == 2 and "juggles" in ran.err and not models.calls and not Path("study").exists()
    assert "in turn 2. walks" in director(*STUDY[:3], "--line", "Go.", "--turns", "3", "--action", WALK).err
