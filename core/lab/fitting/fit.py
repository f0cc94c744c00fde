"""Reads a folder of captures, and writes all the figures that the living base and the walks rest on."""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import tomlkit

from core.base.errors import BadInput
from core.base.progress import Progress
from core.base.text_files import read_text
from core.lab.fitting import handling, haste, locomotion, stance, strokes, sway
from core.lab.fitting.takes import Take, TooFew
from core.motion.capture.files import KINDS, motion_files, stem_of
from core.motion.capture.importing import read_motion
from core.motion.tracks.figures import FIGURES

_STANDING = r"^(?!.*(\bsit|seated|crouch|door|walk))"
TALK = _STANDING + r".*\b(talk|convers|presentation|quarrel|argu|explain)"
LISTEN = _STANDING + r".*\blisten"
WAIT = _STANDING + r".*\b(idle neutral|idle breathe|normal wait|wait for|waiting)"
SIT = r"\b(sit|seated).*\b(breathe|neutral|gestic|listen|talk)"


def _locomotion(takes: Iterable[Take]) -> dict[str, Any]:
    if not (found := locomotion.fit(takes)):
        raise TooFew
    return {**FIGURES["locomotion"], **found}


TABLES: dict[str, tuple[str, Callable[[Iterable[Take]], dict[str, Any]]]] = {
    "stance": ("|".join((TALK, LISTEN, WAIT)), stance.fit),
    "listen": (LISTEN, sway.fit),
    "talk": (TALK, sway.fit),
    "sit": (SIT, sway.fit),
    "locomotion": ("", _locomotion),
    "strokes": (TALK, strokes.fit),
    "haste": ("|".join(words for words, _ in haste.ACTIONS.values()), haste.fit),
    "handling": (handling.WORDS, handling.fit),
}
"""Each table of figures: the words that pick its takes, and what fits it."""
HEADING = """Fitted to motion captures by `director motions fit`. Do not edit it by hand.
A list of five figures is the 10th, 30th, 50th, 70th and 90th percentiles.
docs/living-base.md credits the captures."""


def fit_folder(folder: Path) -> Generator[Progress, None, tuple[str, list[str]]]:
    """The text of figures.toml, and a line on each table and on each file that could not be read."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    if not (files := motion_files(folder)):
        raise BadInput(f"{folder} has no motion file in it: {KINDS}")
    described = cache(_descriptions)
    names = {file: _words(f"{stem_of(file)} {described(file.parent).get(file.name, '')}") for file in files}
    takes, notes = [], []
    for number, file in enumerate(files):
        yield Progress("fit", f"Reading {file.name}", number / len(files))
        try:
            takes.append(Take(names[file], read_motion(file)[0]))
        except BadInput as error:
            notes.append(f"Left out {error}")
    figures, fitted = dict(FIGURES), 0
    for table, (words, fit) in TABLES.items():
        own = [take for take in takes if take.shows(words)]
        try:
            figures[table], fitted = fit(own), fitted + 1
            notes.append(
                f"{table}: {len(own)} takes, {sum(take.motion.seconds for take in own) / 60:.1f} minutes"
            )
        except TooFew:
            notes.append(f"{table}: {len(own)} takes show too little of it, so its figures stay as they were")
    if not fitted:
        raise BadInput(
            f"Nothing could be fitted to {folder}. A take's file name, or its description in an "
            "index.csv beside it, must say what it shows: talk, listen, waiting or sit.\n" + "\n".join(notes)
        )
    return "".join(f"# {line}\n" for line in HEADING.splitlines()) + "\n" + tomlkit.dumps(figures), notes


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).lower()


def _descriptions(folder: Path) -> dict[str, str]:
    """By file name, from the columns `file` and `description` of the folder's index.csv."""
    if not (index := folder / "index.csv").is_file():
        return {}
    try:
        rows = csv.DictReader(io.StringIO(read_text(index)))
        if not {"file", "description"} <= set(rows.fieldnames or ()):
            raise BadInput(f"{index} needs the columns file and description, separated by commas.")
        return {row["file"]: row["description"] or "" for row in rows}
    except csv.Error as error:
        raise BadInput(f"{index}: {error}.") from None
