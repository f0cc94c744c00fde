"""A look: the proportions that core builds a body from, and the surface that render dresses it in."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.errors import BadInput, unknown
from core.program.decoding import decode, read_bytes

DEFAULT_LOOK = "sam"

Share = Annotated[float, Field(ge=0, le=1)]
Lean = Annotated[float, Field(ge=-1, le=1)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Proportions(_Frozen):
    """Anny's own parameters. Gender runs from male at 0 to female at 1."""

    gender: Share
    age: Share
    height: Share
    weight: Share
    muscle: Share
    proportions: Share = 0.5
    cupsize: Share = 0.5
    firmness: Share = 0.5
    african: Share = 0.5
    asian: Share = 0.5
    caucasian: Share = 0.5


class Worn(_Frozen):
    """A garment or a hairstyle."""

    kind: str
    colour: Colour
    trim: Colour | None = None
    """A second colour, for a collar, soles or a hair band."""


class Face(_Frozen):
    """How a face differs from the one that its proportions give. Above 0 is more of each."""

    eyes: Lean = 0
    nose: Lean = 0
    lips: Lean = 0
    jaw: Lean = 0
    cheeks: Lean = 0
    brows: Lean = 0
    beard: Share = 0
    """Stubble at 0.4, a short beard at 1."""
    lip_colour: Colour | None = None


class Look(_Frozen):
    name: str
    age_years: int
    proportions: Proportions
    skin: Colour
    eyes: Colour
    hair: Worn
    clothes: tuple[Worn, ...]
    """Inner layers first."""
    face: Face = Face()


@cache
def looks() -> Mapping[str, Look]:
    """The looks that ship, by name."""
    return {
        file.stem: read_look(file) for file in sorted(Path(__file__).with_name("looks").glob("[!.]*.toml"))
    }


def read_look(file: Path) -> Look:
    """The look in a TOML file, named for the file."""
    try:
        return Look(**{**tomllib.loads(decode(read_bytes(file))), "name": file.stem})
    except ValidationError as error:
        cause = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
    except (BadInput, tomllib.TOMLDecodeError) as error:
        cause = str(error)
    raise BadInput(f"{file} is not a look: {cause}")


def find_look(name: str) -> Look:
    """The look of that name, in any letter case."""
    if name.lower() not in looks():
        raise BadInput(unknown("look", name, looks()))
    return looks()[name.lower()]
