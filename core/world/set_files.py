"""Sets as files and as JSON: those that ship, the user's own, and the copy that a scene keeps."""

import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.base.errors import BadInput, unknown
from core.base.files import data_dir
from core.base.form_errors import causes_of
from core.base.text_files import decode, read_bytes
from core.body.look import Colour
from core.program.schema import Vector
from core.world.containers import resting_inside, why_not_inside
from core.world.meshes import import_mesh
from core.world.things import KINDS, SHAPES, Set, Thing, key
from core.world.time_of_day import at_time, time_of

EMPTY = "empty"
MAX_THINGS, MAX_NAME, FURTHEST_M = 100, 40, 50
SMALLEST_MESH_M = 0.005
LIGHTS = (
    "studio",
    "overcast",
    "sunset",
    "moonlight",
    "indoors",
    "night",
    "lamplight",
    "daylight",
    "sunshine",
)
BACKGROUNDS = ("stage", "paper", "meadow", "day", "dusk", "night")
FLOORINGS = ("boards", "tiles", "carpet", "paving", "grass")
WALL_FINISHES = ("panelled", "plain", "tiles", "stripes", "brick", "boards")
WEATHERS = ("rain",)
_SHIPPED = Path(__file__).with_name("sets")
Place = Annotated[float, Field(ge=-FURTHEST_M, le=FURTHEST_M)]
Length = Annotated[float, Field(gt=0, le=FURTHEST_M)]


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ThingForm(_Form):
    """A thing as it is written."""

    kind: str = "mesh"
    name: str | None = None
    at: list[Place] = Field(min_length=2, max_length=3)
    facing: float = 0
    size: tuple[Length, Length, Length] | None = None
    colour: Colour | None = None
    seat_height: Annotated[float, Field(ge=0.15, le=1.0)] | None = None
    light: Annotated[float, Field(ge=0, le=20)] | None = None
    on: str | None = None
    inside: str | None = None
    file: str | None = None
    hold: bool = False


class _SetForm(_Form):
    about: str = Field("", max_length=300)
    things: list[ThingForm] = Field([], max_length=MAX_THINGS)
    marks: dict[str, tuple[Place, Place]] = Field({}, max_length=MAX_THINGS)
    room: tuple[Length, Length, Length] | None = None
    walls: Colour = "#cfc6b4"
    floor: Colour | None = None
    light: str = "studio"
    background: str = "stage"
    flooring: str | None = None
    wall_finish: str | None = None
    weather: str | None = None
    time: str | None = None


def set_files() -> Mapping[str, Path]:
    """By name: `empty`, the others that ship, and the user's own, which take the place of any so named."""
    found = {EMPTY: _SHIPPED / f"{EMPTY}.toml"}
    for folder in (_SHIPPED, data_dir("sets")):
        found |= {
            key(file.stem): file for file in sorted(folder.glob("[!.]*.toml")) if key(file.stem) != EMPTY
        }
    return found


def shipped_set(name: str) -> Set:
    """Whatever sets the user has."""
    return read_set(_SHIPPED / f"{name}.toml")


def find_set(name: str | Set, time: str | None = None) -> Set:
    """By `day` or by `night`, or else as it is written."""
    return at_time(name if isinstance(name, Set) else read_set(set_file(name)), time)


def set_file(name: str) -> Path:
    if key(name).replace("é", "e") not in (files := set_files()):
        raise BadInput(unknown("set", name, files))
    return files[key(name).replace("é", "e")]


def set_or_file(text: str) -> Set:
    """For a command line, where a set may also be given as the path of a .toml file."""
    return read_set(Path(text).expanduser()) if text.lower().endswith(".toml") else find_set(text)


def read_set(file: Path, allow: Callable[[Path], object] = Path) -> Set:
    """Named for the file. `allow` is shown each mesh's path, and may refuse it. Raises `BadInput`."""
    try:
        form = _SetForm(**tomllib.loads(decode(read_bytes(file))))
        if form.time and form.model_fields_set & {"light", "background"}:
            raise BadInput("`time` chooses the `light` and the `background`, so give either it or them")
        form.light, form.background = key(form.light), key(form.background)
        form.flooring, form.wall_finish = (each and key(each) for each in (form.flooring, form.wall_finish))
        form.weather = form.weather and key(form.weather)
        stage = Set(key(file.stem)[:MAX_NAME], **form.model_dump(exclude={"things", "marks", "time"}))
        stage = at_time(stage, form.time)
        for thing in form.things:
            if thing.file:
                allow(file.parent / thing.file)
            stage = with_thing(stage, thing, file.parent)
        for name, spot in form.marks.items():
            stage = with_mark(stage, name, spot)
        _require_storable(stage)
        return stage
    except ValidationError as error:
        cause = "; ".join(causes_of(error, _SetForm))
    except (BadInput, tomllib.TOMLDecodeError, RecursionError) as error:
        cause = str(error)
    raise BadInput(f"{file} is not a set: {cause.rstrip('.')}.")


def with_thing(stage: Set, form: ThingForm, folder: Path = Path()) -> Set:
    shape = SHAPES.get(written := key(form.kind))
    if (name := shape.kind if shape else written) not in KINDS:
        raise BadInput(unknown("kind of thing", form.kind, (*KINDS, *SHAPES)))
    if len(stage.things) >= MAX_THINGS:
        raise BadInput(f"A set has at most {MAX_THINGS} things.")
    if (name == "mesh") != bool(form.file):
        raise BadInput('a mesh needs a file, as in { file = "piano.glb" }, and no other kind takes one')
    kind = replace(KINDS[name], size=shape.size, colour=shape.colour) if shape else KINDS[name]
    mesh, size = import_mesh(folder / form.file) if form.file else (None, kind.size)
    if form.file and not form.size:
        _require_metres(form.file, size, stage)
    size, z = form.size or size, form.at[2] if len(form.at) > 2 else kind.above_floor_m
    if form.on:
        if (under := stage.thing(form.on)) is None:
            raise BadInput(f"on: {unknown('thing', form.on, (each.name for each in stage.things))}")
        z = under.position[2] + (under.seat_m or under.size[2])
    seat = form.seat_height or (kind.seat_m and kind.seat_m * size[2] / kind.size[2])
    if name == "steps" and not form.seat_height:
        seat = min(kind.seat_m or 0, size[2])  # A taller flight has more steps, not higher ones.
    if seat and name == "stool":
        size = size[0], size[1], seat
    thing = Thing(
        _free(
            stage, form.name or (Path(form.file).stem if form.file else written), numbered=form.name is None
        ),
        name,
        (form.at[0], form.at[1], z),
        math.radians(form.facing),
        (size[0], size[1], max(size[2], seat or 0)),
        form.colour or kind.colour,
        seat and round(seat, 4),
        kind.light if form.light is None else form.light,
        "seat" if seat else "held" if form.hold else kind.role,
        mesh,
        shape=written if shape else None,
    )
    thing = _put_inside(stage, thing, form) if form.inside else thing
    _require_within_limits(thing)
    return replace(stage, things=(*stage.things, thing))


def _put_inside(stage: Set, thing: Thing, form: ThingForm) -> Thing:
    if form.on:
        raise BadInput(f"{thing.words} is either `on` something or `inside` it")
    if (container := stage.thing(form.inside or "")) is None:
        raise BadInput(f"inside: {unknown('thing', form.inside or '', (each.name for each in stage.things))}")
    if why := why_not_inside(thing, container):
        raise BadInput(f"inside: {why}")
    return replace(thing, position=resting_inside(stage, container), inside=container.name)


def _require_metres(file: str, size: Vector, stage: Set) -> None:
    """Refuse a mesh whose size shows that it was made in other units."""
    if max(size) > FURTHEST_M:
        fault = f"a thing is at most {FURTHEST_M} m across"
    elif stage.room and all(own > room for own, room in zip(size, stage.room, strict=True)):
        fault = "that is larger than the room"
    elif max(size) < SMALLEST_MESH_M:
        fault = "that is too small to see"
    else:
        return
    cure = "Export it in metres, or give its `size` in metres in the set's file"
    if max(size) >= SMALLEST_MESH_M:
        cure += ": in centimetres it would be size = [{:.3g}, {:.3g}, {:.3g}]".format(
            *(each / 100 for each in size)
        )
    measured = " × ".join(f"{each:g}" for each in size)
    raise BadInput(
        f"{Path(file).name} measures {measured} m, and {fault}. Its units may not be metres. {cure}."
    )


def _require_within_limits(thing: Thing) -> None:
    """Hold a thing whose place and size were worked out, or were stored, to the limits of a written one."""
    if thing.kind not in KINDS:
        raise BadInput(unknown("kind of thing", thing.kind, KINDS))
    shapes = [name for name, each in SHAPES.items() if each.kind == thing.kind]
    if thing.shape not in (None, *shapes):
        raise BadInput(
            f"{thing.words.capitalize()} has a shape that no {thing.kind} has: {thing.shape!r:.60}."
        )
    try:
        ThingForm(
            at=list(thing.position),
            size=thing.size,
            facing=thing.heading,
            colour=thing.colour,
            light=thing.light,
        )
    except ValidationError as error:
        causes = "; ".join(causes_of(error, ThingForm))
        raise BadInput(f"{thing.words.capitalize()} would be past a set's limits: {causes}.") from None


def with_mark(stage: Set, name: str, spot: tuple[float, float]) -> Set:
    return replace(stage, marks={**stage.marks, _free(stage, name): spot})


def _free(stage: Set, name: str, numbered: bool = False) -> str:
    if not (name.strip() and len(name) <= MAX_NAME and name.isprintable()):
        raise BadInput(f"A name in a set is 1 to {MAX_NAME} printable characters, not {name[:60]!r}.")
    taken = {*(key(each.name) for each in stage.things), *map(key, stage.marks)}
    names = [key(name), *(f"{key(name)}_{number}" for number in range(2, MAX_THINGS + 2) if numbered)]
    if free := next((each for each in names if each not in taken), None):
        return free
    raise BadInput(f"Two things or marks can't both be called {name!r}.")


def set_to_json(stage: Set) -> dict[str, Any]:
    """As `director sets` shows it, with a seat's position at the middle of its surface."""
    things = [
        {
            "name": each.name,
            "kind": each.shape or each.kind,
            "position": [*each.position[:2], round(each.position[2] + (each.seat_m or 0), 4)],
            "seat_height_m": each.seat_m,
            "facing_deg": round(math.degrees(each.heading), 2),
            "size": list(each.size),
        }
        for each in stage.things
    ]
    return {
        "name": stage.name,
        "about": stage.about,
        "time": time_of(stage),
        "weather": stage.weather,
        "things": things,
        "marks": dict(stage.marks),
    }


def _require_storable(stage: Set) -> None:
    """The one test that a set passes both on its way into a scene and on its way out."""
    if len(stage.things) > MAX_THINGS:
        raise BadInput(f"A set has at most {MAX_THINGS} things.")
    for thing in stage.things:
        _require_within_limits(thing)
    try:
        _SetForm(**{name: each for name, each in vars(stage).items() if name not in ("name", "things")})
    except ValidationError as error:
        raise BadInput(f"The set is past its limits: {'; '.join(causes_of(error, _SetForm))}.") from None
    for kind, name, valid in (
        ("light", stage.light, LIGHTS),
        ("background", stage.background, BACKGROUNDS),
        ("flooring", stage.flooring, FLOORINGS),
        ("wall finish", stage.wall_finish, WALL_FINISHES),
        ("weather", stage.weather, WEATHERS),
    ):
        if name is not None and name not in valid:
            raise BadInput(unknown(kind, name, valid))


def set_to_stored(stage: Set) -> dict[str, Any]:
    """Raises `BadInput` for a set that `set_from_stored` would refuse."""
    _require_storable(stage)
    return asdict(stage)


def set_from_stored(data: Mapping[str, Any]) -> Set:
    """Raises `ValueError`. Scenes get shared, so a stored set is held to the limits of a written one."""

    def tuples(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: tuple(each) if isinstance(each, list) else each for name, each in fields.items()}

    things = tuple(Thing(**tuples(each)) for each in data["things"])
    stage = Set(**{**tuples(data), "things": things, "marks": tuples(data["marks"])})
    try:
        _require_storable(stage)
    except BadInput as error:
        raise ValueError(str(error)) from error
    return stage
