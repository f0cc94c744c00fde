import json
from dataclasses import dataclass

import pytest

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
