"""The real small model reads a script, with the adapter that ships. The scene is model-written."""

from contextlib import closing

import pytest

from core.base.progress import finish
from core.models.client import Models
from core.models.messages.requests import Answer, Uncast
from core.models.reader.casting import cast
from core.models.reader.restating import restate
from core.models.weights.adapters import reader_folder
from core.models.weights.profiles import find_profile
from core.scene.breakdown.asking import request_for
from core.scene.breakdown.screenplay import Screenplay
from core.scene.script import read_script
from tests.scripts import broken_down

SCENE = """INT. OFFICE - DAY

MRS. O'HARA (50s) sits at her desk. DENNIS (40s) comes in with an envelope.

MRS. O'HARA
Shut the door.

He does. The rain has not let up.

He parks himself on the chair.
"""


def test_small_reads_what_a_line_asked_for_which_the_rules_cannot():
    def loaded():
        models.load()
        return models
        yield

    screenplay = Screenplay(read_script(SCENE, fountain=True))
    with closing(Models(find_profile("small"))) as models:
        read = finish(screenplay.read(loaded, None, {})).breakdown
    assert list(screenplay.breakdown.readings)[2].undone and not read.questions
    assert [str(each) for each in read.readings][2:] == [
        "Dennis closes the door",
        "description",
        "Dennis sits on the chair",
    ]


def test_a_model_with_no_adapter_answers_only_what_is_open_and_is_never_sure(tiny_decoder):
    _, _, does, rain, _ = (request_for(each, {}) for each in broken_down(SCENE).questions)
    assert restate(tiny_decoder, rain, None) == Answer()
    assert does.is_open and restate(tiny_decoder, does, None).probability == 0


def test_the_model_casts_from_the_choices(tiny_decoder):
    assert cast(tiny_decoder, Uncast("ZIP waits.", "Zip", ("a woman", "a man"))).words in ("a woman", "a man")


@pytest.mark.parametrize(("profile", "ships"), [("small", True), ("large", True), ("tiny", False)])
def test_which_models_have_a_reader(profile, ships):
    assert bool(reader_folder(find_profile(profile).speaker)) == ships
