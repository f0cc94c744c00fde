"""`neurons find`, `inspect`, `add` and `judge`, with real models."""

from pathlib import Path

import numpy as np
import pytest

from core.lab.neurons.api import CLASSIFIER
from core.lab.neurons.classifier import Classifier
from core.models.personas.catalog import catalog
from core.models.weights.download import download
from core.models.weights.profiles import find_profile
from tests.scenes import reopen

TINY = ("--profile", "tiny")
LINES = "Hooray, what fun!\r\nI love it!\r\nWonderful!\r\nWow, amazing!\r\nYay, a party!\r\nSo happy!\r\n"


@pytest.mark.usefixtures("warm_model")
def test_a_persona_is_found_saved_and_cast(director):
    Path("lines.txt").write_text(LINES, encoding="utf-16")
    ran = director("neurons", "find", "Jolly", "lines.txt", "--mood", "happy", *TINY, "--json")
    found, figures = ran.json, ran.json["figures"]["finder"]
    assert (ran.status, found["weak"]) == (0, False) and "jolly: trying" in ran.err
    assert figures["likeness"]["pushed"] > max(figures["likeness"]["none"], figures["likeness"]["random"])
    assert any("!" in line for line in figures["lines"])
    (listed,) = director("neurons", "list", *TINY, "--json").json
    assert (listed["name"], listed["neurons"], listed["evidence"]) == (
        "jolly",
        found["neurons"],
        found["evidence"],
    )
    assert director("new", "a.scene", "--situation", "Rain", "--cast", "Sam:jolly", *TINY).status == 0
    assert "already has" in director("neurons", "find", "jolly", "lines.txt", *TINY).err


@pytest.mark.usefixtures("warm_model")
def test_a_sweep_shows_what_a_known_neuron_does(director):
    ran = director("neurons", "inspect", "L24N1825+", "--doses", "0,0.45,2", "--lines", "2", "--json")
    plain, pushed, overdone = ran.json["doses"]
    assert (plain["promotes"], plain["mood"]) == ([], "neutral") and "!" in pushed["promotes"]
    assert "!" in "".join(pushed["lines"]) and overdone["perplexity"] > 3 * plain["perplexity"]
    (firing,), (added,) = ran.json["neurons"], pushed["adds"]
    assert firing["most"][0]["activation"] == firing["range"][1] and not plain["adds"]
    assert added["neuron"] == "L24N1825+" and added["activation"] > 5 * firing["range"][1] > 0


@pytest.mark.usefixtures("warm_model")
def test_a_vector_is_checked_and_becomes_a_persona(director):
    np.save("narrow.npy", np.ones(575))
    np.save("v.npy", np.arange(576.0))
    refused = director("neurons", "add", "mine", "narrow.npy", "--layer", "9", *TINY)
    assert refused.status == 2 and "575 wide" in refused.err and "576 wide" in refused.err
    assert "needs the layer" in director("neurons", "add", "mine", "v.npy", *TINY).err
    assert not catalog(find_profile("tiny").speaker)
    added = director(
        "neurons", "add", "mine", "v.npy", "L3N4-", "--layer", "9", "--dose", "0.3", *TINY, "--json"
    )
    assert (added.json["kind"], added.json["dose"], added.json["neurons"][1]) == ("blend", 0.3, "L3N4-")
    assert [bool(each) for each in catalog(find_profile("tiny").speaker)[0].hashes] == [False, True]
    assert "already has" in director("neurons", "add", "mine", "L3N4+", *TINY).err
    assert director("neurons", "remove", "Mine", *TINY).status == 0 and not catalog(
        find_profile("tiny").speaker
    )


@pytest.mark.usefixtures("warm_model")
def test_a_vector_for_each_layer_becomes_a_persona_that_a_scene_keeps(director):
    np.save("m.npy", np.random.default_rng(0).normal(size=(30, 576)))
    added = director("neurons", "add", "mine", "m.npy", "--layers", "9-11", "--dose", "-0.3", *TINY, "--json")
    assert (added.json["kind"], added.json["dose"]) == ("vector", -0.3)
    assert added.json["neurons"][0].startswith("L9-11 vectors")
    (saved,) = catalog(find_profile("tiny").speaker)
    assert director("new", "a.scene", "--situation", "Rain", "--cast", "Sam:mine", *TINY).status == 0
    assert director("neurons", "remove", "mine", *TINY).status == 0
    with reopen(Path("a.scene")) as production:
        assert list(production.personas()) == [saved]


def test_the_classifier_tells_a_persona_from_its_opposite():
    list(download(CLASSIFIER))
    lines = ["What a wonderful day!", "Nothing matters any more.", "What a wonderful day!"]
    glad, glum, again = Classifier(CLASSIFIER).holds("The speaker is cheerful and excited.", lines)
    assert glad == again > 0.9 and glum < 0.1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("find", "Name one persona"),
        ("find grumpy", "needs example lines"),
        ("find grumpy nothing.txt", "can't read nothing.txt"),
        ("find upbeat --mood glad", "unknown mood"),
        ("inspect L99N1+", "layers 0 to 31"),
        ("inspect upbeat --doses 0.1,x", "takes numbers"),
        ("inspect upbeat --doses 4", "-3 to 3"),
        ("add mine v.npy", "no file at v.npy"),
        ("add mine v.npy --layers 9-3", "such as 10-20"),
        ("add mine L3N4+ --row 3", "for a vector's file"),
        ("add mine L3N4+ --layer 3", "holds its layer"),
        ("add mine L3N4", "neither a neuron"),
        ("add mine L99N4+", "layers 0 to 31"),
        ("judge upbaet", "did you mean 'upbeat'"),
        ("judge --claim Grumpy.", "about one persona"),
        ("remove upbeat", "is shipped"),
        ("judge --profile tiny", "no personas to judge"),
    ],
)
def test_bad_input_is_refused_before_a_model_loads(director, command, message):
    ran = director("neurons", *command.split())
    assert (ran.status, message in ran.err, "Loading" in ran.err) == (2, True, False)
