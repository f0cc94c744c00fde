"""The director's own cut: to a new place, or to the same one at another time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from core.base.errors import BadInput
from core.scene.pipeline.perform import Moment
from core.scene.record.cut import Cut, cut_node
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.staging.floor_plan import FloorPlan
from core.scene.staging.placing import Position
from core.world.containers import keepers
from core.world.performance import Transition
from core.world.set_files import find_set
from core.world.things import Set, Thing
from core.world.time_of_day import at_time, time_of
from core.world.world import World


def cut_to(
    record: Record,
    place: str | Set | None,
    time: str | None,
    transition: Transition,
    names: Sequence[str] | None,
) -> Cut:
    """In one step, which `undo` takes back whole. A fade goes through black."""
    scene, store = record.scene, record.store
    chosen = scene.cast if names is None else map(scene.character, names)
    cast = tuple(dict.fromkeys(each.id for each in chosen))
    _require_script_kept(record, cast)
    new = None if place is None else find_set(place)
    world = Moment.after(store, record.at).world
    stays = new is None or (isinstance(place, str) and new.name == world.set.name)
    stage, positions = _moved_to(new, world, cast) if new and not stays else _stayed(world, cast)
    stage = at_time(stage, time)
    cut = Cut(stage, positions, cast, heading_of(stage), transition)
    fade_out = [Node("fade_out")] * (transition == "fade" and record.at.state.last_move is not None)
    with record.change():
        store.put_meshes(stage)
        record.append(*fade_out, cut_node(cut, store.looks(record.at)))
    return cut


def heading_of(stage: Set) -> str:
    """Such as "INT. LIVING ROOM - NIGHT"."""
    place = f"{'INT.' if stage.room else 'EXT.'} {stage.name}" if stage.things else f"{stage.name} stage"
    return " - ".join(filter(None, (place.replace("_", " "), time_of(stage)))).upper()


def _require_script_kept(record: Record, cast: Sequence[str]) -> None:
    scene, first = record.scene, record.at.state.script
    dropped = {each.id for each in scene.cast} - set(cast)
    for number in range(first, first + scene.script_left) if dropped else ():
        if (line := record.store.script(number)) and line.who in dropped:
            raise BadInput(f"{scene.names[line.who]} still has lines in the script, so can't be left out.")


def _stayed(world: World, cast: Sequence[str]) -> tuple[Set, dict[str, Position]]:
    """Things lie where they were left, and whoever sat on a seat still does. Those who go take theirs."""
    plan = FloorPlan.of(world)
    kept, gone = world.all_kept, {name for name, who in plan.held.items() if who not in cast}
    things = tuple(each for each in plan.things if cast and not gone & {each.name, *keepers(kept, each.name)})
    positions = {
        who: each if each.seat else _anywhere(each) for who, each in plan.people.items() if who in cast
    }
    return replace(world.set, things=things), positions


def _moved_to(stage: Set, world: World, cast: Sequence[str]) -> tuple[Set, dict[str, Position]]:
    """The new set gains what people have with them."""
    positions = {}
    for who in (who for who in cast if who in world.people):
        was, called = Position.of(world.people[who]), dict[str, str]()
        for thing in filter(None, map(world.set.thing, was.belongings)):
            stage = _with_contents(stage, world, thing, called)
        holding, pockets, worn = (
            tuple(called[name] for name in each) for each in (was.holding, was.pockets, was.wearing)
        )
        positions[who] = _anywhere(replace(was, holding=holding, pockets=pockets, wearing=worn))
    return stage, positions


def _anywhere(was: Position) -> Position:
    return Position(
        holding=was.holding, pockets=was.pockets, wearing=was.wearing, shed=was.shed, anywhere=True
    )


def _with_contents(stage: Set, world: World, thing: Thing, called: dict[str, str], inside: str = "") -> Set:
    """With a thing and all that is in or on it. `called` gains the name that each has in the new set."""
    stage = _with_brought(stage, replace(thing, inside=inside or None))
    called[thing.name] = stage.things[-1].name
    contents = (name for name, kept in world.all_kept.items() if kept.by == thing.name)
    for each in filter(None, map(world.set.thing, contents)):
        stage = _with_contents(stage, world, each, called, called[thing.name])
    return stage


def _with_brought(stage: Set, thing: Thing) -> Set:
    """It takes the place of a prop of its name, so that a thing that is brought back is not there twice."""
    others = tuple(each for each in stage.things if (each.name, each.role) != (thing.name, "held"))
    taken = {*(each.name for each in others), *stage.marks}
    name = next(each for n in count(1) if (each := thing.name + f"_{n}" * (n > 1)) not in taken)
    return replace(stage, things=(*others, replace(thing, name=name, position=(0.0, 0.0, 0.0))))
