"""A machine on which no default is named. Its `large` is two empty files, so it can never be loaded."""

from pathlib import Path

from core.models.personas.catalog import own_file, save_persona
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron
from core.models.weights.profiles import LARGE, SMALL, VARIABLE


def persona(name):
    return Persona(name, (Neuron(3, 4, 1),), 0.5)


def add_own(profile, name):
    save_persona(own_file(profile.speaker), profile.speaker, persona(name))


class Machine:
    """It starts with 16 GB, room on disk and no model. `small` and `large` both ship `upbeat`."""

    def __init__(self, folder, monkeypatch):
        self.memory_gb, self.disk_gb, self._hub = 16.0, 100.0, Path(folder, "hub")
        monkeypatch.delenv(VARIABLE)
        monkeypatch.setenv("HF_HUB_CACHE", str(self._hub))
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(self._hub))
        monkeypatch.setattr("core.models.default_model.total_memory_gb", lambda: self.memory_gb)
        monkeypatch.setattr("core.models.default_model.free_disk_gb", lambda _: self.disk_gb)
        self.ships = {each.speaker: {"upbeat": persona("upbeat")} for each in (SMALL, LARGE)}
        for module in ("default_model", "personas.catalog"):
            monkeypatch.setattr(f"core.models.{module}.shipped", lambda model: self.ships.get(model, {}))

    def download_large(self):
        folder = self._hub / f"models--{LARGE.speaker.replace('/', '--')}" / "snapshots" / "0"
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("config.json", "model.safetensors"):
            (folder / name).touch()
