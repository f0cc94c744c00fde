"""The motions that the user has kept."""

import re
from collections.abc import Mapping
from pathlib import Path

from core.errors import BadInput
from core.files import data_dir, replacing
from core.program.reading import program_to_text
from core.program.schema import Program

MAX_NAME = 40


def saved_programs() -> Mapping[str, Path]:
    """By name. Any program that is put in the folder is one."""
    files = sorted(data_dir("motions").glob("[!.]*"))
    return {file.stem: file for file in files if file.suffix.lower() in (".txt", ".json")}


def save_program(program: Program, name: str) -> str:
    """Returns the name as it is kept. Never overwrites."""
    if not re.fullmatch(rf"\w{{1,{MAX_NAME}}}", name := "_".join(name.lower().split())):
        raise BadInput(f"A motion's name is 1 to {MAX_NAME} letters, digits and spaces.")
    if name in saved_programs():
        raise BadInput(f"You already have a motion called {name!r}. Choose another name.")
    data_dir("motions").mkdir(parents=True, exist_ok=True)
    with replacing(data_dir("motions", f"{name}.txt")) as draft:
        draft.write_text(program_to_text(program), encoding="utf-8")
    return name
