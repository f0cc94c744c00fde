"""Applies a floor plan to a scene. Once the scene has begun, people walk to their new places."""

from collections.abc import Iterator

from core.base.errors import BadInput
from core.base.stored import to_stored
from core.program.planning.named_targets import in_words
from core.scene.pipeline.fallbacks import best_of, fallbacks
from core.scene.pipeline.perform import Moment
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.record.take import Take
from core.scene.staging.floor_plan import FloorPlan
from core.scene.staging.placing import Position
from core.world.move import Action, Move
from core.world.serialize import pack
from core.world.set_files import set_to_stored


def rearrange(record: Record, plan: FloorPlan) -> None:
    """In one step, which `undo` takes back whole."""
    store, began = record.store, record.at
    stage, positions = store.floor(began)
    has_begun = began.state.has_begun
    if has_begun:
        _require_seats_kept(Moment.after(store, began), plan)
    else:
        positions = {**positions, **{who: plan.people[who] for who in plan.placed}}
    # People who were never placed find room for themselves as the scene opens.
    fixed = [who for who, each in positions.items() if each.seat or not each.anywhere]
    settled = {who: each for who, each in plan.people.items() if has_begun or who in fixed}
    if problems := FloorPlan(plan.set, settled, plan.names, placed=plan.placed).problems():
        raise BadInput(f"{'; '.join(problems)}.")
    if plan.set == stage and not plan.placed:
        return
    floor = {
        "set": set_to_stored(plan.set),
        "positions": {who: to_stored(each) for who, each in positions.items()},
    }
    with record.change():
        store.put_meshes(plan.set)
        end = store.add_node(Node("floor", floor=floor), began)
        for who in plan.placed if has_begun else ():
            end = _cross(record, end, who, plan.people[who])
        record.revise(began, end, "the change to the floor plan")


def _require_seats_kept(moment: Moment, plan: FloorPlan) -> None:
    for person in moment.world.people.values():
        if (seat := moment.world.set.thing(person.support)) and seat not in plan.set.things:
            raise BadInput(f"{person.name} is sitting on {seat.words}. Have them get up before it is moved.")


def _cross(record: Record, at: Node, who: str, position: Position) -> Node:
    moment = Moment.after(record.store, at)
    if position == Position.of(moment.world.people[who]):
        return at
    move = Move(who, None, None, "", tuple(_actions(position)))
    take = moment.staged(Take(at.place, move, record.scene.settings.seed, made="written", line_by="user"))
    take, performance = best_of(moment, fallbacks(moment, take))
    if performance is None or take.sentence.unsupported:
        why = "; ".join(take.sentence.unsupported or take.reasons)
        raise BadInput(f"{moment.names[who]} can't get there. {why}.")
    number = record.store.add_take(take, pack(performance))
    return record.store.add_node(Node("crossing", take=number, who=who), at)


def _actions(position: Position) -> Iterator[Action]:
    if not position.present:
        yield Action("exit")
    elif position.seat and position.posture == "lie":
        yield Action(text=f"lies on {in_words(position.seat)}")
    elif position.seat:
        yield Action("sit_on", thing=position.seat)
    else:
        yield Action("cross", spot=(position.x, position.y, position.facing_deg))
