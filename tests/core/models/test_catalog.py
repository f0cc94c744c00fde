"""The user's own catalog, and what the shipped ones must hold."""

import struct
from dataclasses import replace

import pytest

from core.errors import BadInput
from core.lab.neurons.search import shipped_personas
from core.models.catalog import catalog, own_file, save_persona, shipped
from core.models.persona import Persona
from core.models.personas import find_persona
from core.models.profiles import find_profile
from core.models.push import Neuron, Vector

SMALL, TINY = find_profile("small").speaker, find_profile("tiny").speaker
FIGURES = {"finder": {"likeness": {"pushed": 0.5}, "lines": ['"""\x1b[2J\\'], "trials": [{"dose": 0.4}]}}
WRY = Persona(
    "très wry", (Neuron(3, 4, -1), Vector(5, struct.pack("<2f", 1, 2))), about='a "b"\n', figures=FIGURES
)


def test_a_saved_persona_comes_back_whole_and_leaves_the_rest_alone():
    own_file(SMALL).parent.mkdir()
    own_file(SMALL).write_text("# Mine\n")
    save_persona(own_file(SMALL), SMALL, replace(WRY, name="upbeat"))
    save_persona(own_file(SMALL), SMALL, WRY)
    found = find_persona(SMALL, "Très  WRY")
    assert (found, found.figures) == (WRY, FIGURES) and own_file(SMALL).read_text().startswith("# Mine")
    assert find_persona(SMALL, "upbeat").axes == WRY.axes != shipped(SMALL)["upbeat"].axes
    assert len(catalog(SMALL)) == 14 and not catalog(TINY)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[personas", "can't be read"),
        ('format = 2\nmodel = "x"', "format 2"),
        ('model = "other"', "personas of other"),
        (f'model = "{TINY}"\n[personas.a]\ndose = 1', "'a' has no neurons"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = ["L1"]', "no neuron's name"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = ["L1N1+"]\ndose = 9', "0 to 3"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = [{{layer = 1, vector = "AAAA"}}]', "cut short"),
    ],
)
def test_a_catalog_that_cannot_be_read_is_named_and_never_written_over(text, message):
    (file := own_file(TINY)).parent.mkdir()
    file.write_text(text)
    for attempt in (lambda: catalog(TINY), lambda: save_persona(file, TINY, WRY)):
        with pytest.raises(BadInput, match=message) as refusal:
            attempt()
        assert str(file) in str(refusal.value)
    assert file.read_text() == text


def test_the_default_model_s_catalog_is_judged_and_its_weak_ones_say_so():
    assert shipped(SMALL).keys() == shipped_personas().keys()
    for each in shipped(SMALL).values():
        assert each.weak == any(
            measure["p"] >= 0.05 for measure in each.figures["judge"]["measures"].values()
        )
    assert sum(not each.weak for each in shipped(SMALL).values()) >= 10
