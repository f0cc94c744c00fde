import pytest


@pytest.fixture(autouse=True)
def own_data(tmp_path_factory, monkeypatch):
    """No test sees the personas or the animators of whoever runs it."""
    monkeypatch.setenv("DIRECTOR_DATA", str(tmp_path_factory.mktemp("data")))
