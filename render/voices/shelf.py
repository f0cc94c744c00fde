"""Finds voice models: first in the user's own folder, and then in the Hugging Face cache."""

import os
import re
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from core.base.errors import BadInput, Missing, unknown
from core.base.files import data_dir
from core.base.progress import Progress
from core.models.weights.hub import PINNED, snapshots
from render.voices.voice import CORI, JOHN, LJSPEECH, MODELS, Voice, short_name

REPOSITORY = "rhasspy/piper-voices"
SIZES_MB = {JOHN: 64, LJSPEECH: 64, CORI: 114}
NO_PIPER = "Piper is not installed. Run: pipx inject director 'piper-tts[alignment]'"

_ON_HUB = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def has_piper() -> bool:
    return all(find_spec(name) for name in ("piper", "onnx"))


def own_folder() -> Path:
    """Any NAME.onnx here, with NAME.onnx.json beside it, is a voice. `DIRECTOR_VOICES` moves it."""
    return Path(os.environ.get("DIRECTOR_VOICES") or data_dir("voices")).absolute()


def known_models() -> list[str]:
    return list(dict.fromkeys([*MODELS.values(), *sorted(each.stem for each in own_folder().glob("*.onnx"))]))


def model_file(model: str) -> Path | None:
    """None unless it is on disk, with its settings. Uses no network."""
    files = [own_folder() / f"{model}.onnx"]
    if name := _hub_name(model):
        files += [folder / name for folder in snapshots(REPOSITORY)]
    return next((each for each in files if each.is_file() and Path(f"{each}.json").is_file()), None)


def find_voice(text: str) -> Voice:
    """A voice whose model is on disk, or is named as the hub names them."""
    voice = Voice.parse(text)
    if not _hub_name(voice.model) and not model_file(voice.model):
        raise BadInput(
            f"{unknown('voice', voice.model, map(short_name, known_models()))} "
            f"One of your own is NAME.onnx with NAME.onnx.json, in {own_folder()}."
        )
    return voice


def absent(models: Iterable[str]) -> list[str]:
    return [each for each in dict.fromkeys(models) if not model_file(each)]


def why_silent(models: Iterable[str]) -> str | None:
    """What keeps these models from speaking, with the cure."""
    if not has_piper():
        return NO_PIPER
    if not (lacking := absent(models)):
        return None
    if own := [each for each in lacking if not _hub_name(each)]:
        return f"The voice {own[0]} is not in {own_folder()}."
    names = " ".join(each for each in lacking if each not in SIZES_MB)
    command = f"director voices download {names}".strip()
    return f"Not downloaded yet: {', '.join(map(short_name, lacking))}. `{command}` fetches the voices."


def download_voices(models: Iterable[str]) -> Iterator[Progress]:
    """Fetch those that are not here, or raise `Missing`."""
    from core.models.weights.download import download_file

    for model in absent(models):
        if not (name := _hub_name(model)):
            raise Missing(f"The voice {model} is not in {own_folder()}, and the hub has no such name.")
        # A voice that we do not ship may be newer than the pinned commit.
        commit = PINNED[REPOSITORY] if model in SIZES_MB else None
        for file in (f"{name}.json", name):
            for received in download_file(REPOSITORY, file, commit):
                share = min(received / 1e6 / SIZES_MB[model], 1) if model in SIZES_MB else None
                yield Progress("download", f"Downloading the voice {model} from {REPOSITORY}", share)
        yield Progress("download", f"Downloaded the voice {model}", 1.0)


def _hub_name(model: str) -> str | None:
    found = _ON_HUB.fullmatch(model)
    return found and f"{found[2]}/{found[1]}/{found[3]}/{found[4]}/{model}.onnx"
