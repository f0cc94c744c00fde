"""Secrets, notes and stage directions, from the command line and from an assistant."""

from pathlib import Path

import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.production import Production
from director.commands.assistant.scene_tools import SceneTools
from director.commands.assistant.workspace import Workspace
from tests.scripted import ScriptedModels

NEW = ("new", "s.scene", "--situation", "A café", "--cast", "Sam", "--cast", "Maya")


@pytest.fixture
def models(monkeypatch):
    models, real = ScriptedModels(), Production.open
    monkeypatch.setattr(
        Production, "open", lambda path, **how: real(path, **how | {"models": lambda _: models})
    )
    return models


def test_a_run_takes_a_direction_and_a_note_and_no_export_holds_what_is_private(director, models):
    made = director(*NEW, "--secret", "sam=He took the money.", "--json").json
    assert [each["secret"] for each in made["cast"]] == ["He took the money.", ""]
    direction = "Maya leaves. Sam remembers."
    ran = director("run", "s.scene", "--direction", direction, "--note", "Sam=confess", "--json")
    assert "warning: Sam remembers" in ran.err
    (turn,) = ran.json["turns"]
    assert [(each["who"], each["directed"], each["note"]) for each in turn["moves"]] == [
        *(("Maya", True, ""), ("Sam", False, "confess"))
    ]
    assert [each["present"] for each in ran.json["cast"]] == [True, False]
    assert [(cue.secret, cue.note) for cue in models.cues] == [("He took the money.", "confess")]
    for name in ("s.fountain", "s.srt"):
        assert director("export", "s.scene", "-o", name).status == 0
        text = Path(name).read_text(encoding="utf-8")
        assert "money" not in text and "confess" not in text
    assert Path("s.fountain").read_text(encoding="utf-8").count("leaves") == 1


def test_a_bad_secret_or_note_changes_nothing(director, models):
    assert "--secret takes NAME=TEXT" in director(*NEW, "--secret", "Jo=x").err
    director(*NEW)
    for note, cause in (("confess", "--note takes NAME=TEXT"), ("Sam=", "can't be empty")):
        ran = director("run", "s.scene", "--direction", "Rain.", "--note", note)
        assert ran.status == 2 and cause in ran.err
    assert director("show", "s.scene", "--json").json["open_turn"]["notes"] == []


def test_an_assistant_has_the_same_means(tmp_path, models):
    tools = SceneTools(Workspace(tmp_path, "tiny", None))
    tools.new("s.scene", "A café", ["Sam", "Maya"], secret=["Sam=He is broke."])
    tools.change_character("s.scene", "Maya", secret="She is selling up.")
    with pytest.raises(BadInput, match="A secret has at most"):
        tools.change_character("s.scene", "Maya", about="The owner.", secret="x" * 501)
    left = tools.direct("s.scene", "Sam leaves.")
    assert (left["waiting"], left["moves"][0]["actions"], left["cast"][1]["about"]) == (
        ["Maya"],
        ["leaves"],
        "",
    )
    assert tools.note("s.scene", "Sam", "ask for a loan")["waiting"] == ["Sam", "Maya"]
    tools.run("s.scene", direction="Rain.", note=["Maya=refuse"])
    assert [(cue.secret, cue.note) for cue in models.cues] == [
        *(("He is broke.", "ask for a loan"), ("She is selling up.", "refuse"))
    ]
    assert "Rain." in models.cues[1].record
    assert tools.add_character("s.scene", "Jo=woman", secret="A spy.")["cast"][2]["secret"] == "A spy."


def test_an_energy_is_kept_shown_and_given_to_the_body(director, models):
    for bad in ("Sam=1.5", "Sam=-1", "Sam=nan", "Sam=much"):
        assert "An energy is a number from 0" in director(*NEW, "--energy", bad).err
    assert "--energy takes NAME=NUMBER" in director(*NEW, "--energy", "0.9").err
    assert "energy 0.9" in director(*NEW, "--energy", "sam=0.9").out
    tools = SceneTools(Workspace(Path.cwd(), "tiny", None))
    with pytest.raises(BadInput, match="An energy is"):
        tools.change_character("s.scene", "Maya", about="The owner.", energy=2)
    tools.change_character("s.scene", "Maya", energy=0)
    cast = tools.add_character("s.scene", "Jo=woman")["cast"]
    assert [(each["energy"], each["about"]) for each in cast] == [(0.9, ""), (0, ""), (0.5, "")]
    with Production.open("s.scene") as production:
        assert [each.energy for each in finish(production.at_rest()).start.people.values()] == [0.9, 0, 0.5]


def test_a_run_and_an_assistant_cut_to_another_place(director, models, tmp_path):
    director(*NEW)
    for wrong, cause in (("--cut=moon", "set 'moon'"), ("--transition=fade", "Add --cut SET")):
        ran = director("run", "s.scene", wrong)
        assert ran.status == 2 and cause in ran.err
    cut = "--cut", "park", "--time", "night", "--transition", "dissolve", "--cast", "Maya", "--fade-out"
    (turn,) = director("run", "s.scene", *cut, "--json").json["turns"]
    assert [each["who"] for each in turn["moves"]] == ["Maya"]
    assert turn["notes"][0]["text"] == "Dissolve to: EXT. PARK - NIGHT"
    assert "(Fade out.)" in director("show", "s.scene").out
    tools = SceneTools(Workspace(tmp_path, "tiny", None))
    assert tools.cut("s.scene", "empty", cast=["Sam", "Maya"])["waiting"] == ["Sam", "Maya"]
    with pytest.raises(BadInput, match="transition 'wipe'"):
        tools.cut("s.scene", transition="wipe")
