"""The user's own catalog, and what the shipped ones must hold."""

import struct
from dataclasses import replace

import numpy as np
import pytest

from core.base.errors import BadInput
from core.lab.neurons.search import shipped_personas
from core.models.personas.catalog import (
    catalog,
    own_file,
    read_catalog,
    remove_persona,
    save_persona,
    shipped,
)
from core.models.personas.lookup import find_persona
from core.models.personas.persona import Persona
from core.models.personas.push import LayerVectors, Neuron, Vector
from core.models.weights.profiles import find_profile

SMALL, TINY = find_profile("small").speaker, find_profile("tiny").speaker
FIGURES = {"finder": {"likeness": {"pushed": 0.5}, "lines": ['"""\x1b[2J\\'], "trials": [{"dose": 0.4}]}}
WRY = Persona(
    "très wry", (Neuron(3, 4, -1), Vector(5, struct.pack("<2f", 1, 2))), about='a "b"\n', figures=FIGURES
)
LAYERED = LayerVectors.rounded({10: np.array([0.1, 1]), 9: np.array([-0.3, 0.001])})


def test_a_saved_persona_comes_back_whole_and_leaves_the_rest_alone():
    own_file(SMALL).parent.mkdir()
    own_file(SMALL).write_text("# Mine\n")
    save_persona(own_file(SMALL), SMALL, replace(WRY, name="upbeat"))
    save_persona(own_file(SMALL), SMALL, WRY)
    found = find_persona(SMALL, "Très  WRY")
    assert (found, found.figures) == (WRY, FIGURES) and own_file(SMALL).read_text().startswith("# Mine")
    assert find_persona(SMALL, "upbeat").axes == WRY.axes != shipped(SMALL)["upbeat"].axes
    assert len(catalog(SMALL)) == 14 and not catalog(TINY)


@pytest.mark.parametrize("heading", ["format = 1  # Old\n", ""])
@pytest.mark.parametrize("change", [{"dose": -0.4}, {"recommended": (-0.6, 0.6)}, {"axes": (LAYERED,)}])
def test_the_format_rises_only_for_a_persona_that_needs_it(tmp_path, heading, change):
    (file := tmp_path / "c.toml").write_text(before := f'# Mine\n{heading}model = "{TINY}"\n')
    save_persona(file, TINY, WRY)
    assert file.read_text().startswith(before)
    save_persona(file, TINY, newer := replace(WRY, name="newer", **change))
    assert file.read_text().startswith("# Mine\nformat = 2" + "  # Old" * bool(heading) + "\nmodel")
    assert list(read_catalog(file, TINY).values()) == [WRY, newer]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[personas", "can't be read"),
        ('format = 3\nmodel = "x"', "format 3"),
        ('format = "1"\nmodel = "x"', "without quotes"),
        ('model = "other"', "personas of other"),
        (f'model = "{TINY}"\n[personas.a]\ndose = 1', "'a' has no neurons"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = ["L1"]', "no neuron's name"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = ["L1N1+"]\ndose = 9', "-3 to 3"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = [{{layer = 1, vector = "AAAA"}}]', "cut short"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = [{{layers = {{1 = "AAAA"}}}}]', "cut short"),
        (f'model = "{TINY}"\n[personas.a]\nneurons = [{{layers = {{}}}}]', "no layers"),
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


HEAD = f'# Mine\nmodel = "{TINY}"  # The quick one\n'
FIRST = """
# About the first
[personas.First]
neurons = ["L1N1+"]  # From a paper
# dose = 0.9 was too much
dose = 0.3
source = '''
[personas.second]
# No comment'''

[personas.First.figures.judge]
p = 0.5
"""
SECOND = '\n# About the second\n[personas.second]\nneurons = [\n  "L2N2+",  # Loud\n]\n'
TAIL = "\n# To try: L3N3+\n"


@pytest.mark.parametrize(("name", "left"), [("first", SECOND), ("second", FIRST)])
def test_removing_a_persona_takes_only_its_own_lines(tmp_path, name, left):
    (file := tmp_path / "own.toml").write_text(HEAD + FIRST + SECOND + TAIL)
    remove_persona(file, TINY, name)
    assert file.read_text() == HEAD + left + TAIL


def test_saving_over_a_persona_keeps_every_comment_and_the_user_s_own_keys(tmp_path):
    (file := tmp_path / "own.toml").write_text(HEAD + FIRST + SECOND + TAIL)
    judged = replace(read_catalog(file, TINY)["first"], weak=True, figures=FIGURES)
    save_persona(file, TINY, judged)
    assert file.read_text().startswith(HEAD + FIRST.partition("\n\n")[0])
    assert file.read_text().endswith(SECOND + TAIL)
    assert (found := read_catalog(file, TINY)["first"]) == judged and found.figures == FIGURES
    save_persona(file, TINY, fresh := Persona("first", WRY.axes))
    assert read_catalog(file, TINY)["first"] == fresh and file.read_text().endswith(SECOND + TAIL)


@pytest.mark.parametrize(
    "layout",
    [
        '[personas]\na = {neurons = ["L1N1+"]}\n# Of b\nb = {neurons = ["L2N2+"]}',
        '[personas]\na.neurons = ["L1N1+"]\n# Of b\nb.neurons = ["L2N2+"]',
        'personas = {a = {neurons = ["L1N1+"]}, b = {neurons = ["L2N2+"]}}\n# Of b\n',
        '[personas.a]\nneurons = ["L1N1+"]\n# Of b\n[personas.b]\nneurons = ["L2N2+"]\n[personas.a.x]\n',
    ],
)
def test_a_catalog_in_any_layout_is_edited(tmp_path, layout):
    (file := tmp_path / "own.toml").write_text(HEAD + layout)
    other, new = read_catalog(file, TINY)["b"], replace(WRY, name="a")
    for each in (new, WRY):
        save_persona(file, TINY, each)
    assert read_catalog(file, TINY) == {"a": new, "b": other, WRY.name: WRY}
    assert read_catalog(file, TINY)["a"].figures == FIGURES
    remove_persona(file, TINY, "a")
    assert read_catalog(file, TINY) == {"b": other, WRY.name: WRY} and "# Of b" in file.read_text()


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("", None),
        ('recommended = [0.2, 1.0]\nevidence = "Added by hand, and not yet judged."', None),
        ("dose = 0.3\nrecommended = [0.12, 0.6]\nfigures.judge.p = 0.01", None),
        ('recommended = [0.3, 0.6]\nevidence = "Added by hand, and not yet judged."', [0.3, 0.6]),
        ("recommended = [0.2, 1.0]", [0.2, 1.0]),
    ],
)
def test_only_a_range_that_somebody_measured_is_recommended(stored, shown):
    (file := own_file(TINY)).parent.mkdir()
    file.write_text(f'{HEAD}[personas.a]\nneurons = ["L1N1+"]\n{stored}')
    ranges = [find_persona(TINY, name).to_json()["recommended"] for name in ("a", "a~1", "L2N2+")]
    assert ranges == [shown, None, None]
