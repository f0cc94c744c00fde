"""What runs in the model's process. `client.py` is its other end."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from core.errors import Missing
from core.models.cue import Cue, SpeakerEvent
from core.models.download import download
from core.models.hub import is_downloaded, model_folder
from core.models.push import Push
from core.progress import Progress
from core.scene.move import Move

if TYPE_CHECKING:
    from core.models.speaker import Speaker


class Service:
    """Holds one model at a time."""

    def __init__(self) -> None:
        self._loaded: dict[str, Speaker] = {}

    def download(self, model: str) -> Iterator[Progress]:
        yield from download(model)

    def load(self, model: str) -> Iterator[Progress]:
        if model not in self._loaded:
            yield Progress("model", f"Loading {model}")
            self._speaker(model)
            yield Progress("model", f"Loaded {model}", 1.0)

    def speak(self, model: str, cue: Cue) -> Generator[SpeakerEvent, None, Move]:
        return (yield from self._speaker(model).speak(cue))

    def moods(self, model: str, line: str, push: Push) -> dict[str, float]:
        return self._speaker(model).moods.moods(line, push)

    def _speaker(self, model: str) -> "Speaker":
        if model not in self._loaded:
            folder = model_folder(model)
            if folder is None or not is_downloaded(model):
                raise Missing(f"{model} has not been downloaded.")
            # Imported only now: a download should not wait for torch, nor hold its memory.
            from core.models.decoder import Decoder
            from core.models.loading import load_network
            from core.models.reader import Reader
            from core.models.speaker import Speaker

            self._loaded.clear()
            reader = Reader(*load_network(folder, model), model)
            self._loaded[model] = Speaker(Decoder(reader))
        return self._loaded[model]
