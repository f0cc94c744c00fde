import pytest


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """A working folder and a configuration that are the test's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DIRECTOR_CONFIG", str(tmp_path / "config"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path


@pytest.fixture
def steady(own_folder, monkeypatch):
    from tests.director.stand_ins import stand_in

    stand_in(monkeypatch)
    # Working ahead would use up a scripted model's planned moves before a test asks for them.
    monkeypatch.setattr("director.actions.warm_up.LOOK_AHEAD_EVERY_S", 1e6)
