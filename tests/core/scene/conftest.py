from dataclasses import replace

import pytest

from core.checks.report import Finding
from core.scene.pipeline import perform
from tests.repeats import Rehearsals
from tests.scenes import make_scene


@pytest.fixture(autouse=True)
def shared_rehearsals(monkeypatch):
    monkeypatch.setattr(perform, "rehearse", Rehearsals())


@pytest.fixture
def production(path):
    with make_scene(path) as production:
        yield production


@pytest.fixture
def fail_when(shared_rehearsals, monkeypatch):
    """Adds a failed check to the real report of each program that the given function picks."""
    real = perform.rehearse

    def install(picks, only=None):
        def rehearse(program, who, *rest, **named):
            performance, report = real(program, who, *rest, **named)
            if only in (None, who) and picks(program):
                report = replace(report, checks={**report.checks, "foot_slide": Finding(4.0, 1.5, "cm", 12)})
            return performance, report

        monkeypatch.setattr(perform, "rehearse", rehearse)

    return install
