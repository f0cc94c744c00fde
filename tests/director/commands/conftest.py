import json
from contextlib import closing
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from core.base.worker import Worker
from core.models import client
from director.commands import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def director(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return Ran(main([str(each) for each in arguments]), *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def model_process():
    with closing(Worker("model", "core.models.service:Service", client.ENVIRONMENT)) as worker:
        yield worker


@pytest.fixture
def warm_model(model_process, monkeypatch):
    """A file's commands take turns with one real model process, which takes seconds to start."""
    lent = SimpleNamespace(call=model_process.call, stream=model_process.stream, close=lambda: None)
    monkeypatch.setattr(client, "Worker", lambda *_: lent)
