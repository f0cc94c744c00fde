import pytest


@pytest.fixture(autouse=True)
def own_data(tmp_path_factory, monkeypatch):
    """No test sees the personas or the animators of whoever runs it."""
    monkeypatch.setenv("DIRECTOR_DATA", str(tmp_path_factory.mktemp("data")))
    monkeypatch.delenv("DIRECTOR_VOICES", raising=False)


@pytest.fixture(scope="session")
def voices():
    """The real models that Sam and Maya are given, downloaded if need be."""
    from render.voices.shelf import download_voices
    from render.voices.voice import JOHN, LJSPEECH

    list(download_voices([JOHN, LJSPEECH]))
