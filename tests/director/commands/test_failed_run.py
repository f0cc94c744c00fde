"""A study in which a guard stumps the speaker. The model is scripted, so that it does so at a known move."""

import json
from pathlib import Path

import pytest

from core.base.errors import Stumped
from core.models.messages.requests import Trace
from core.production import Production
from tests.scripted import ScriptedModels

STUDY = ("study", "--turns", "2", "--situations", "one.txt", "--guards", "word-filter")
CAUSE = "The word filter stopped every draft."


class StumpedWhenPushedAgain(ScriptedModels):
    def __call__(self, profile):
        self.profile = profile
        return self

    def speak(self, cue, cancel=None):
        if cue.push and any(each.push for each in self.cues):
            raise Stumped(CAUSE)
        move = yield from super().speak(cue, cancel)
        yield Trace(cue.seed, "", (), (), (), (), ())
        return move

    def facts(self):
        return {}

    def release(self):
        pass


@pytest.fixture
def models(director, monkeypatch):
    Path("one.txt").write_text("A lift is stuck.")
    models = StumpedWhenPushedAgain()
    for module in ("running", "conduct"):
        monkeypatch.setattr(f"core.lab.study.{module}.WARM", models)
    return models


def test_it_is_named_and_left_out_of_the_figures_and_not_made_again(director, models):
    ran = director(*STUDY, "--conditions", "upbeat,none", "--json")
    warning = f"run 00-upbeat-1 is left out. {CAUSE}"
    assert (ran.status, ran.json["failed"], warning in ran.err) == (1, {"00-upbeat-1": CAUSE}, True)
    rows = [json.loads(line) for line in Path("study/moves.jsonl").read_text().splitlines()]
    assert [each["condition"] for each in rows] == ["none"] * 4
    assert "upbeat" not in Path("study/words.csv").read_text()
    assert warning in Path("study/report.html").read_text()
    with Production.open(Path("study/scenes/00-upbeat-1.scene"), read_only=True) as kept:
        assert len(kept.turns()) == 1
    spoken = len(models.cues)
    assert director(*STUDY, "--conditions", "upbeat,none", "--json").json == ran.json
    assert len(models.cues) == spoken


def test_a_study_whose_every_run_fails_says_so(director, models):
    ran = director(*STUDY, "--conditions", "upbeat")
    assert (ran.status, CAUSE in ran.err) == (1, True)
    assert Path("study/moves.jsonl").read_text() == ""
