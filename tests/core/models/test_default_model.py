import subprocess
import sys

import pytest

from core import Casting, Production
from core.base import resources
from core.base.errors import BadInput
from core.examples import find_example
from core.models.default_model import answered, choose_for_animating, choose_model
from core.models.weights.profiles import LARGE, PROFILES, SMALL
from tests.machine import add_own, persona


def test_the_tests_and_their_subprocesses_use_small_whatever_is_on_disk():
    code = "from core.models.default_model import choose_model; print(choose_model().profile.name)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "small\n"
    assert choose_model(can_ask=True).profile == SMALL


@pytest.mark.parametrize(
    ("memory_gb", "disk_gb", "on_disk", "can_ask", "profile", "offers", "why"),
    [
        (16, 100, True, False, LARGE, False, "it is on disk"),
        (7.8, 1, True, True, LARGE, False, "it is on disk"),
        (6, 100, True, True, SMALL, False, "6.0 GB of memory"),
        (16, 100, False, False, SMALL, False, "large is not downloaded"),
        (16, 100, False, True, SMALL, True, "large is not downloaded"),
        (16, 7, False, True, SMALL, False, "8.2 GB of disk"),
    ],
)
def test_the_default_follows_the_machine(machine, memory_gb, disk_gb, on_disk, can_ask, profile, offers, why):
    machine.memory_gb, machine.disk_gb = memory_gb, disk_gb
    if on_disk:
        machine.download_large()
    choice = choose_model(can_ask=can_ask)
    assert (choice.profile, choice.offers_large) == (profile, offers)
    assert why in choice.notice and profile.speaker in choice.notice


def test_a_containers_limit_counts_as_its_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "CONTAINER_LIMITS", (limit := tmp_path / "memory.max",))
    whole = resources.total_memory_gb()
    limit.write_text("max\n")
    assert resources.total_memory_gb() == whole
    limit.write_text("1000000000\n")
    assert resources.total_memory_gb() == 1


def test_an_answer_holds_until_large_is_on_disk_and_starts_no_download_unattended(machine):
    for profile in (LARGE, SMALL):
        answered(profile)
        choice = choose_model(can_ask=True)
        assert (choice.profile, choice.offers_large) == (profile, False)
        assert choose_model().profile == SMALL
    machine.download_large()
    assert choose_model().profile == LARGE


def test_a_name_comes_before_the_variable_and_that_before_the_machine(machine, monkeypatch):
    assert "6.2 GB download" in choose_model("large").notice
    machine.download_large()
    monkeypatch.setenv("DIRECTOR_PROFILE", "tiny")
    assert choose_model(personas=["L3N4+"]).profile.name == "tiny" and not choose_model().notice
    assert choose_model("large").profile == LARGE
    assert choose_model(model="a/b").profile.speaker == "a/b"
    monkeypatch.setenv("DIRECTOR_PROFILE", "smal")
    with pytest.raises(BadInput, match="DIRECTOR_PROFILE names an unknown profile 'smal'"):
        choose_model()


def test_a_persona_of_one_model_selects_it(machine):
    machine.download_large()
    add_own(SMALL, "grumpy"), add_own(LARGE, "sly"), add_own(PROFILES["medium"], "meek")
    add_own(PROFILES["tiny"], "upbeat")

    def chosen(*names):
        return choose_model(personas=names).profile.name

    assert chosen("upbeat") == chosen("nobody") == chosen("sly") == "large"
    assert chosen("upbeat", " Grumpy") == chosen("grumpy~3") == "small"
    assert "the persona grumpy belongs to it" in choose_model(personas=["upbeat", "grumpy"]).notice
    assert chosen("meek") == "medium"
    with pytest.raises(BadInput, match=r"grumpy to small; sly to large.*--profile"):
        chosen("grumpy", "sly")
    add_own(SMALL, "upbeat")
    assert chosen("upbeat") == "small", "one's own persona is not swapped for a shipped one of its name"


@pytest.mark.parametrize("name", ["L24N1825+", "l3n4-~2"])
def test_a_bare_neuron_needs_a_model_on_any_machine(machine, name):
    machine.memory_gb = 4
    with pytest.raises(BadInput, match=r"The neuron L\d+N\d+. means something else.*--profile small"):
        choose_model(personas=["upbeat", name])


def test_animating_uses_small_unless_a_name_or_a_persona_asks_for_more(machine, monkeypatch):
    machine.download_large()
    monkeypatch.setenv("DIRECTOR_PROFILE", "large")
    add_own(LARGE, "sly")
    for personas in ([], ["upbeat"], ["L3N4+"]):
        assert choose_for_animating(None, None, personas).profile == SMALL
    assert choose_for_animating(None, None, ["sly"]).profile == LARGE
    assert choose_for_animating("large", None, []).profile == LARGE


def test_python_logs_the_default_and_scenes_keep_their_model(machine, tmp_path, caplog):
    def made(name, **options):
        with Production.create(
            tmp_path / name, "A café", [Casting("Sam", persona="upbeat")], **options
        ) as it:
            return it.profile

    assert made("before") == SMALL and "Using the model small" in caplog.text
    machine.download_large()
    assert made("after") == LARGE and "Using the model large" in caplog.text
    caplog.clear()
    assert made("named", profile="small") == SMALL and not caplog.text
    with (
        Production.open(tmp_path / "before") as old,
        find_example("last_orders").create(tmp_path / "e") as example,
    ):
        assert old.profile == example.profile == SMALL
    with pytest.raises(BadInput, match="upbeat, which is in no catalog"):
        made("carried", personas=[persona("upbeat")])
    assert not (tmp_path / "carried").exists()
