import gc
import os
from itertools import count
from pathlib import Path

import pytest

HUNGRY = ("test_sketch_writer.py", "test_neurons.py", "test_lab.py", "test_study.py")
"""Each of these files needs gigabytes, so they take turns on one worker."""
TOGETHER = ("core/models", "core/scene")
"""The files of the first share loaded models, and those of the second compiled moves."""

# Set before anything is imported, and inherited by every subprocess. Otherwise a new scene's model would
# depend on the machine, and where `large` is on disk the tests would load it.
os.environ["DIRECTOR_PROFILE"] = "small"
# No test is heard on the machine that runs it.
os.environ["DIRECTOR_SOUND"] = "off"

# Textual makes many small objects, and at Python's usual rate they are searched for garbage again and again.
gc.set_threshold(50_000)


def group_of(file):
    """Tests stay on one worker with those whose fixtures they share: their file's, or their folder's."""
    if file.name in HUNGRY:
        return "hungry"
    folder = next((each for each in TOGETHER if file.is_relative_to(Path(__file__).parent / each)), None)
    return folder or f"{file.parent.name}.{file.stem}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item.path)))
    # Left to the end, it would keep one worker busy while the other has nothing to do.
    items.sort(key=lambda item: item.path.name != "test_verbs.py")


def pytest_collection_finish():
    """What the libraries made as they were imported need never be searched for garbage."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def data_folders(tmp_path_factory):
    """`mktemp` lists all its folders to name the next, which is slow for thousands."""
    root = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        # For shared fixtures, which are made before any test has a folder of its own.
        patch.setenv("DIRECTOR_DATA", str(root / "shared"))
        yield (root / str(number) for number in count())


@pytest.fixture(autouse=True)
def own_data(data_folders, monkeypatch):
    """No test sees the personas or the animators of whoever runs it."""
    (folder := next(data_folders)).mkdir()
    monkeypatch.setenv("DIRECTOR_DATA", str(folder))
    monkeypatch.delenv("DIRECTOR_VOICES", raising=False)


@pytest.fixture(scope="session")
def voices():
    """The real models that Sam and Maya are given, downloaded if need be."""
    from render.voices.shelf import download_voices
    from render.voices.voice import JOHN, LJSPEECH

    list(download_voices([JOHN, LJSPEECH]))


@pytest.fixture
def machine(tmp_path, monkeypatch):
    from tests.machine import Machine

    return Machine(tmp_path, monkeypatch)
