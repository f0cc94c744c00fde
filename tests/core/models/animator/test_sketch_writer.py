"""The shipped adapter and personas, on the real small model."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.lab.animator.data.held_out import fixed_prompts
from core.lab.animator.evaluate.scoring import score_sketch
from core.lab.animator.train.model_card import CARD
from core.lab.animator.train.runs import install
from core.lab.judge.asks import MOVEMENT_WAYS
from core.lab.neurons.search import flat_lines
from core.models.client import Models
from core.models.personas.catalog import shipped
from core.models.personas.push import NO_PUSH
from core.models.weights.adapters import (
    FACTS,
    SHIPPED,
    WEIGHTS,
    Adapter,
    adapter_in_use,
    facts_of,
    find_adapter,
)
from core.models.weights.profiles import find_profile
from core.production import Production
from core.scene.record.cast import Casting
from grammars.shorthand import MOVEMENTS

SMALL = find_profile("small")


@pytest.fixture(scope="module")
def models():
    with closing(Models(SMALL)) as models:
        models.load()
        yield models


def test_it_is_small_has_a_card_and_knows_all_that_it_is_judged_on():
    adapter = find_adapter(SMALL.animator)
    assert adapter.folder.parent == SHIPPED and (adapter.folder / CARD).is_file()
    assert sum(each.stat().st_size for each in adapter.folder.iterdir()) < 20e6
    assert adapter.verbs >= {*MOVEMENTS, "hug", "drink", "give", "say"} and adapter.plays_scenes
    assert adapter.gestures >= set(MOVEMENT_WAYS["gesture"])
    assert adapter_in_use(find_profile("medium")) == adapter


def test_it_does_what_is_asked(models):
    prompts = fixed_prompts("tuning")[:12]
    scores = [score_sketch(finish(models.sketch(each.text, (), None)), each.asks) for each in prompts]
    assert sum(each.does_it and each.passes for each in scores) >= 9


def test_a_lone_figure_is_given_nothing_that_needs_a_set(models):
    in_a_scene, alone = (finish(models.sketch("hugs Maya", (), None, alone=each)) for each in (False, True))
    assert in_a_scene.lower() == "hug target=maya" and "hug" not in alone.split() and "target" not in alone


def test_a_guess_changes_nothing_and_the_adapter_leaves_the_speaker_alone(models):
    moods = models.moods("Go away!", NO_PUSH)
    guesses = (None, "walk distance=2\ngesture name=wave", "walk distance=3", "jump")
    written = {finish(models.sketch("walks 2 m, then waves", (), each)) for each in guesses}
    assert written == {guesses[1]}
    assert models.moods("Go  away!", NO_PUSH) == moods


def test_it_writes_the_programs_of_a_scene_and_the_push_still_gives_the_mood(models, tmp_path):
    cast = [Casting("Sam", persona="bleak"), Casting("Maya")]
    with Production.create(
        tmp_path / "s.scene", "A wet bus stop", cast, seed=1, models=lambda _: models
    ) as production:
        finish(production.run(1))
        moves = production.turns()[0].moves
    assert [(each.program_by, each.report.ok) for each in moves] == [("model", True)] * 2
    assert moves[0].push and moves[0].moods == models.moods(moves[0].move.line, moves[0].push)


def test_the_shipped_personas_move_the_mood_of_a_flat_line(models):
    personas, line = shipped(SMALL.speaker), flat_lines()[0]
    shown = {name: next(iter(models.moods(line, each.push()))) for name, each in personas.items()}
    assert next(iter(models.moods(line, personas["upbeat"].push(0)))) == "neutral"
    assert sum(mood == personas[name].mood for name, mood in shown.items()) >= 8
    plainest = {"upbeat": "happy", "bleak": "sad", "hostile": "angry", "suspicious": "sneaky"}
    assert {name: shown[name] for name in plainest} == plainest


def test_a_named_adapter_comes_before_an_installed_one_and_that_before_the_shipped(tmp_path, monkeypatch):
    monkeypatch.setenv("DIRECTOR_DATA", str(tmp_path / "data"))
    ours = find_adapter(SMALL.animator)
    installed = install(ours)
    assert find_adapter(SMALL.animator).folder == installed != ours.folder
    monkeypatch.setenv("DIRECTOR_ANIMATOR", str(named := shutil.copytree(installed, tmp_path / "named")))
    assert adapter_in_use(SMALL).folder == named
    with pytest.raises(BadInput, match="was trained on"):
        adapter_in_use(find_profile("tiny"))
    monkeypatch.setenv("DIRECTOR_ANIMATOR", "none")
    assert adapter_in_use(SMALL) is None


@pytest.mark.parametrize("name", ["medium", "qwen"])
def test_an_adapter_trained_on_the_speaker_replaces_the_profile_s_animator(tmp_path, monkeypatch, name):
    monkeypatch.setenv("DIRECTOR_DATA", str(tmp_path))
    profile = find_profile(name)
    folder = install(replace(find_adapter(SMALL.animator), model=profile.speaker))
    (folder / FACTS).write_text(facts_of(profile.speaker, [("jumps", "jump")]))
    assert (Models(profile).adapter.folder, Models(profile).writes_programs) == (folder, False)


def test_a_mistyped_adapter_is_reported_as_the_model_loads(monkeypatch):
    monkeypatch.setenv("DIRECTOR_ANIMATOR", "no-such-folder")
    assert not Models(find_profile(model="nobody/nothing")).is_downloaded
    with pytest.raises(BadInput, match="DIRECTOR_ANIMATOR=none"):
        Models(SMALL).load()


@pytest.mark.parametrize("lost", [FACTS, WEIGHTS])
def test_a_damaged_adapter_is_named(tmp_path, lost):
    folder = shutil.copytree(
        find_adapter(SMALL.animator).folder, tmp_path / "a", ignore=shutil.ignore_patterns(lost)
    )
    with pytest.raises(BadInput, match=lost):
        Adapter.open(folder)
