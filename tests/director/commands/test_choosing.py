import io
import json
from pathlib import Path

import pytest

from core.base.errors import BadInput
from core.models.personas.catalog import catalog, save_persona
from core.models.weights.profiles import LARGE, SMALL
from director.commands import doctor
from director.commands.assistant.persona_tools import PersonaTools
from director.commands.assistant.scene_tools import SceneTools
from director.commands.assistant.workspace import Workspace
from tests.machine import add_own, persona

NEW = ("--situation", "A café", "--json", "--cast")


@pytest.fixture
def types(monkeypatch):
    """Puts a person at the terminal, who types this."""

    def typed(text):
        monkeypatch.setattr("director.commands.common.choosing.can_ask", lambda: True)
        monkeypatch.setattr("sys.stdin", io.StringIO(text))

    return typed


def refuse(*args, **options):
    raise BadInput(f"Stopped at {args!r}")


def test_with_no_terminal_large_is_used_only_if_it_is_on_disk_or_named(director, machine):
    ran = director("new", "a.scene", *NEW, "Sam:upbeat")
    assert ran.json["profile"] == "small" and "Using the model small" in ran.err
    ran = director("new", "b.scene", *NEW, "Sam", "--profile", "large")
    assert ran.json["profile"] == "large" and "6.2 GB download" in ran.err
    machine.download_large()
    ran = director("new", "c.scene", *NEW, "Sam:upbeat")
    assert ran.json["model"] == LARGE.speaker and "Using the model large" in ran.err
    assert director("show", "a.scene", "--json").json["model"] == SMALL.speaker
    assert "Using the model large" in director("neurons", "list").err


@pytest.mark.parametrize(("answer", "profile"), [("n\n", "small"), ("\n", "large")])
def test_at_a_terminal_the_size_is_said_and_the_answer_is_kept(director, machine, types, answer, profile):
    types(answer)
    ran = director("new", "a.scene", *NEW, "Sam")
    assert ran.json["profile"] == profile and "6.2 GB download" in ran.err and "Use large?" in ran.err
    ran = director("new", "b.scene", *NEW, "Sam")
    assert ran.json["profile"] == profile and "Use large?" not in ran.err


def test_a_scene_on_large_asks_before_its_download(director, machine, types):
    director("new", "a.scene", *NEW, "Sam", "--profile", "large")
    types("n\n")
    ran = director("run", "a.scene")
    assert ran.status == 3 and "6.2 GB download" in ran.err and "add --profile small" in ran.err


@pytest.mark.parametrize(
    "arguments",
    [
        ("new", "a.scene", *NEW, "Sam:upbeat+L3N4-"),
        ("neurons", "add", "joy", "L3N4+"),
        ("neurons", "add", "joy", "joy.npy", "--layer", "3"),
        ("neurons", "inspect", "L3N4+"),
        ("study", "--conditions", "none,L3N4+@0.5"),
    ],
)
def test_a_bare_neuron_or_vector_needs_a_profile(director, machine, arguments):
    ran = director(*arguments)
    assert ran.status == 2 and "Add --profile small or --profile large" in ran.err
    assert not list(Path().iterdir())


def test_a_persona_or_a_catalog_that_was_made_on_small_still_means_small(director, machine):
    machine.download_large()
    add_own(SMALL, "grumpy")
    ran = director("new", "a.scene", *NEW, "Sam:grumpy")
    assert ran.json["profile"] == "small" and "the persona grumpy belongs to it" in ran.err
    assert director("neurons", "remove", "grumpy").status == 0
    assert [each.name for each in catalog(SMALL.speaker)] == ["upbeat"]
    save_persona(Path("mine.toml"), SMALL.speaker, persona("sly"))
    assert director("neurons", "remove", "sly", "--catalog", "mine.toml").status == 0


def test_a_study_resumes_on_its_own_model(director, machine, monkeypatch):
    machine.download_large()
    monkeypatch.setattr("core.lab.study.design.design_for", refuse)
    assert "name='large'" in director("study").err
    Path("study").mkdir()
    Path("study/manifest.json").write_text(json.dumps({"study_format": 2, "model": SMALL.speaker}))
    assert "name='small'" in director("study").err


def test_what_needs_only_the_animator_leaves_large_alone(director, machine, monkeypatch):
    machine.download_large()
    monkeypatch.setattr("core.scene.pipeline.standalone.animate", refuse)
    monkeypatch.setattr("core.lab.animator.train.runs.train", refuse)
    monkeypatch.setattr("core.lab.animator.train.runs.find_entrant", refuse)
    for arguments in (("animate", "waves", "--persona", "upbeat"), ("train",), ("eval",)):
        stopped = director(*arguments).err.partition("Stopped at")[2]
        assert SMALL.speaker in stopped and LARGE.speaker not in stopped


def test_doctor_says_the_default_and_why(director, machine, monkeypatch):
    for probe in ("_bodies", "_pictures", "_blender", "_film", "_voices"):
        monkeypatch.setattr(doctor, probe, str)

    def said():
        return director("doctor", "--json").json["checks"]["default"]["detail"]

    assert "use small: large is not downloaded" in said() and "offers it" in said()
    machine.download_large()
    assert "use large: it is on disk" in said()
    machine.memory_gb = 4
    assert "use small: this machine has 4.0 GB" in said()
    monkeypatch.setenv("DIRECTOR_PROFILE", "medium")
    assert "use medium: DIRECTOR_PROFILE names it" in said()


def test_an_assistant_gets_the_default_and_is_told_which_it_is(machine, tmp_path):
    add_own(SMALL, "grumpy")
    with Workspace(tmp_path, None, None) as workspace:
        scenes, personas = SceneTools(workspace), PersonaTools(workspace)
        assert scenes.new("a.scene", "A café", ["Sam"])["profile"] == "small"
        machine.download_large()
        assert (
            scenes.new("b.scene", "A café", ["Sam"])["model"] == personas.neurons()["model"] == LARGE.speaker
        )
        assert scenes.new("c.scene", "A café", ["Sam:grumpy"])["profile"] == "small"
        assert workspace.animating_profile(["upbeat"]) == SMALL
        with pytest.raises(BadInput, match="--profile"):
            scenes.new("d.scene", "A café", ["Sam:L3N4+"])
        with pytest.raises(BadInput, match="--profile"):
            personas.add_persona("joy", ["L3N4+"])
