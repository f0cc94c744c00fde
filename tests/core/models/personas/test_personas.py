import json
import math
import subprocess
import sys

import pytest

from core.base.errors import BadInput
from core.models.personas.catalog import catalog
from core.models.personas.lookup import find_persona, push_for
from core.models.personas.push import NO_PUSH, Push
from core.models.weights.profiles import PROFILES, SHAPES, find_profile

SMALL, MEDIUM, TINY, QWEN = (find_profile(name).speaker for name in ("small", "medium", "tiny", "qwen"))


def test_the_default_profile_is_small_and_any_model_can_replace_its_speaker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert find_profile().speaker == SMALL
    assert find_profile("TINY", "someone/some-model").speaker == "someone/some-model"
    assert find_profile(None, "mine").speaker == str(tmp_path / "mine")
    assert find_profile("tiny", SMALL.lower()).speaker == SMALL
    with pytest.raises(BadInput, match="did you mean 'small'"):
        find_profile("smal")


@pytest.mark.parametrize(
    ("model", "count"), [(PROFILES["large"].speaker, 13), (SMALL, 13), (MEDIUM, 13), (QWEN, 13), (TINY, 0)]
)
def test_catalogs_fit_their_models(model, count):
    assert len(catalog(model)) == count
    for persona in catalog(model):
        for neuron in persona.axes:
            neuron.check(SHAPES[model], model)
        assert len(persona.hashes) == (0 if model == QWEN else len(persona.axes))
        assert persona.made_of.startswith("blend") == (len(persona.axes) > 1)
        assert persona.recommended[0] <= persona.dose <= persona.recommended[1]


def test_a_persona_or_any_neuron_gives_a_push():
    assert push_for(QWEN, "Upbeat", 0.3).to_json() == [{"neuron": "L5N8348-", "dose": 0.3}]
    assert push_for(QWEN, "l5n8348-") == push_for(QWEN, "upbeat")
    assert math.hypot(*(each.dose for each in push_for(SMALL, "upbeat", 0.4).directions)) == pytest.approx(
        0.4, abs=1e-4
    )
    assert push_for(TINY, "L29N1535−", 1).to_json() == [{"neuron": "L29N1535-", "dose": 1.0}]
    assert push_for(SMALL, None) == NO_PUSH
    assert not push_for(SMALL, "upbeat", 0)


@pytest.mark.parametrize(
    ("model", "name", "dose", "message"),
    [
        (SMALL, "upbaet", None, "did you mean 'upbeat'"),
        (TINY, "upbeat", None, "has no catalog"),
        (SMALL, "L32N0+", None, "layers 0 to 31"),
        (SMALL, "L0N2560-", None, "neurons 0 to 2559"),
        (SMALL, "L3N4", None, "needs a direction"),
        (SMALL, "upbeat", 3.1, "from -3 to 3"),
        (SMALL, "upbeat", -3.1, "from -3 to 3"),
        (SMALL, "upbeat", float("nan"), "from -3 to 3"),
    ],
)
def test_a_bad_choice_is_refused_by_name(model, name, dose, message):
    with pytest.raises(BadInput, match=message):
        push_for(model, name, dose)


def test_a_folder_s_own_config_bounds_its_neurons(tmp_path):
    sizes = {"num_hidden_layers": 2, "intermediate_size": 10, "hidden_size": 4}
    (tmp_path / "config.json").write_text(json.dumps({"text_config": sizes}))
    assert find_persona(str(tmp_path), "L1N9+").name == "L1N9+"
    with pytest.raises(BadInput, match="neurons 0 to 9"):
        find_persona(str(tmp_path), "L1N10+")


@pytest.mark.parametrize("dose", [0.75, -0.75])
def test_a_push_survives_json(dose):
    push = push_for(SMALL, "poetic~3", dose)
    assert Push.from_json(json.loads(json.dumps(push.to_json()))) == push


@pytest.mark.parametrize("bad", [None, [3], [{"neuron": "x", "dose": 1}], [{"neuron": "L1N1+", "dose": "a"}]])
def test_json_that_is_no_push_is_refused(bad):
    with pytest.raises(BadInput):
        Push.from_json(bad)


def test_the_front_s_half_imports_no_model_library():
    code = (
        "import sys, core.models.client, core.models.personas.lookup;"
        "print({'torch', 'transformers', 'outlines', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
