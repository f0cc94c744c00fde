"""The motions that the user has kept: programs that they saved, and captured or generated motion."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from core.base.errors import BadInput, unknown
from core.base.files import data_dir, replacing
from core.base.stored import from_stored, stored_fields, stored_names
from core.body.body import REFERENCE_LEG_M
from core.motion.capture.kimodo_npz import DAMAGED
from core.motion.capture.motion import Motion
from core.motion.capture.search_words import action_stems, stems
from core.motion.capture.sittings import find_sittings
from core.program.schema import Program
from core.program.syntax.parse import program_to_text

MAX_NAME = 40
MAX_DESCRIPTION = 2000
FORMAT = 1


@dataclass(frozen=True)
class Kept:
    name: str
    description: str
    seconds: float
    travel_m: float
    """The furthest that it takes a body of 1.79 m from its start."""
    source: str = ""
    """The name of the file that it was read from."""
    order: str = ""
    """The key of the order that made it."""

    def to_json(self) -> dict[str, str | float]:
        return {key: value for key, value in stored_fields(self).items() if key != "order"}


def saved_programs() -> Mapping[str, Path]:
    """By name. Any program that is put in the folder is one."""
    files = sorted(data_dir("motions").glob("[!.]*"))
    return {file.stem: file for file in files if file.suffix.lower() in (".txt", ".json")}


def save_program(program: Program, name: str) -> str:
    """Returns the name as it is kept. Never overwrites."""
    name = free_name(name)
    data_dir("motions").mkdir(parents=True, exist_ok=True)
    with replacing(data_dir("motions", f"{name}.txt")) as draft:
        draft.write_text(program_to_text(program), encoding="utf-8")
    return name


def free_name(name: str) -> str:
    """The name as it would be kept, if no motion has it."""
    if not re.fullmatch(rf"\w{{1,{MAX_NAME}}}", name := _spelled(name)):
        raise BadInput(f"A motion's name is 1 to {MAX_NAME} letters, digits and spaces.")
    if name in saved_programs() or name in _files():
        raise BadInput(f"You already have a motion called {name!r}. Choose another name.")
    return name


def name_of(text: str) -> str:
    """A name made of any text, such as a file's."""
    return "_".join(re.findall(r"[^\W_]+", text.lower()))[:MAX_NAME].strip("_") or "motion"


def name_from(text: str) -> str:
    """A free name made of any text, with a number if need be."""
    stem = name_of(text)[: MAX_NAME - 5]
    taken = {*saved_programs(), *_files()}
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


def _spelled(name: str) -> str:
    return "_".join(name.lower().split())


def _files() -> Mapping[str, Path]:
    return {_spelled(file.stem): file for file in sorted(data_dir("motions").glob("[!.]*.npz"))}


def keep_motion(motion: Motion, name: str, description: str = "", source: str = "", order: str = "") -> Kept:
    """Never overwrites."""
    if len(description := " ".join(description.split())) > MAX_DESCRIPTION:
        raise BadInput(f"A description has at most {MAX_DESCRIPTION:,} characters.")
    data_dir("motions").mkdir(parents=True, exist_ok=True)
    with FileLock(data_dir("motions", ".lock")):
        sizes = round(motion.seconds, 3), round(motion.travel * REFERENCE_LEG_M, 3)
        kept = Kept(free_name(name), description, *sizes, source, order)
        tracks = {key: np.float32(value) for key, value in stored_fields(motion).items() if value is not None}
        with replacing(data_dir("motions", f"{kept.name}.npz")) as draft:
            about = json.dumps({"format": FORMAT, **stored_fields(kept)})
            np.savez_compressed(draft, allow_pickle=False, about=about, **tracks)
    return kept


def _stamp(file: Path) -> tuple[int, int]:
    try:
        return (stat := file.stat()).st_mtime_ns, stat.st_size
    except OSError:
        return 0, 0


def _damaged(file: Path) -> str:
    return f"{file} is damaged, or was not put there by `director motions import`. Move it, and import it."


@lru_cache(maxsize=4096)
def _about(file: Path, stamp: tuple[int, int]) -> Kept | str:
    """Or why it can't be used."""
    try:
        with file.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            about = json.loads(str(arrays["about"]))
        if about["format"] > FORMAT:
            return f"{file} has format {about['format']}, and this director reads up to {FORMAT}. Upgrade it."
        sizes = float(about["seconds"]), float(about["travel_m"])
        return Kept(
            _spelled(file.stem), str(about["description"]), *sizes, str(about["source"]), str(about["order"])
        )
    except (*DAMAGED, KeyError, TypeError):
        return _damaged(file)


def kept_motions() -> Mapping[str, Kept]:
    """By name, without any that can't be read."""
    found = {name: _about(file, _stamp(file)) for name, file in _files().items()}
    return {name: kept for name, kept in found.items() if isinstance(kept, Kept)}


def unreadable() -> list[str]:
    """Why each file that `kept_motions` leaves out is left out."""
    return [why for file in _files().values() if isinstance(why := _about(file, _stamp(file)), str)]


def load_motion(name: str) -> Motion:
    if not (file := _files().get(_spelled(name))):
        if _spelled(name) in saved_programs():
            raise BadInput(f"{name!r} is a saved program, and `clip` plays captured and generated motion.")
        if not (names := kept_motions()):
            raise BadInput(f"there is no motion {name[:60]!r}: `director motions import` adds the first.")
        raise BadInput(unknown("motion", name, names))
    if isinstance(why := _about(file, _stamp(file)), str):
        raise BadInput(why)
    try:
        with np.load(file, allow_pickle=False) as arrays:
            tracks = {name: arrays[name].astype(float) for name in stored_names(Motion) if name in arrays}
        motion = from_stored(Motion, tracks | {name: float(tracks[name]) for name in ("fps", "hip_width")})
    except (*DAMAGED, KeyError, TypeError):
        raise BadInput(_damaged(file)) from None
    if not motion.is_sound:
        raise BadInput(_damaged(file))
    return motion


def needs_seat(name: str) -> bool:
    """False too for a motion that can't be loaded, whose fault is reported when it is played."""
    file = _files().get(_spelled(name))
    return file is not None and _sits(name, file, _stamp(file))


@lru_cache(maxsize=4096)
def _sits(name: str, file: Path, stamp: tuple[int, int]) -> bool:
    try:
        return bool(find_sittings(load_motion(name)))
    except BadInput:
        return False


def search(words: str) -> list[Kept]:
    """Those that have every word in their name or description, in any form, or a word that begins so."""

    def has(kept: Kept, word: str) -> bool:
        return any(each.startswith(word) for each in stems(f"{kept.name} {kept.description}"))

    return [kept for kept in kept_motions().values() if all(has(kept, word) for word in stems(words))]


def best_match(words: str) -> Kept | None:
    """The motion that a phrase clearly means: it has the phrase's action, and half or more of its words."""
    wanted, best, most = action_stems(words), None, (0, 0, -math.inf)
    for kept in kept_motions().values():
        if _spelled(words) == kept.name:
            return kept
        named = set(action_stems(kept.name))
        known = named | set(action_stems(kept.description))
        shared = known.intersection(wanted)
        # Of equals, the one that does least besides.
        score = len(shared), len(shared & named), -len(known)
        if wanted and wanted[0] in shared and 2 * len(shared) >= len(set(wanted)) and score > most:
            best, most = kept, score
    return best
