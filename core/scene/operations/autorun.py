"""Runs a scene's turns automatically, with no director to review them."""

from core.base.errors import BadInput, Stumped, stop_if
from core.scene.operations.jobs import Directing, next_to_move, require_someone
from core.scene.record.events import Accepted, Committed, Job
from core.scene.record.node import Node

DRAWS = 3
"""A move is drawn so many times before the run gives up."""


def run_unattended(directing: Directing, turns: int | None) -> Job[None]:
    """With no `turns`: one, or all of the script, in whose last turn those left over only listen."""
    record = directing.record
    if turns is not None and turns < 1:
        raise BadInput(f"The number of turns is 1 or more, not {turns}.")
    yield from directing.scripting.read()
    to_scripts_end = turns is None and record.scene.script_left > 0
    goal = record.scene.committed + (turns or 1)
    directors_last = record.at.state.last_move
    while record.scene.committed < goal or (
        to_scripts_end and (record.scene.script_left or record.at.state.done)
    ):
        stop_if(directing.cancel)
        require_someone(record)
        if record.scene.can_commit:
            record.commit()
            yield Committed(record.scene.committed)
        elif to_scripts_end and not record.scene.script_left:
            record.append(Node("listens", who=next_to_move(record, None)))
        else:
            yield from _passing_take(directing, may_go_back=record.at.state.last_move != directors_last)
            yield Accepted(record.accept(force=not directing.manner.guards.retries))


def _passing_take(directing: Directing, may_go_back: bool) -> Job[None]:
    record = directing.record
    if record.scene.take and directing.manner.allows(record.scene.take):
        return
    for draw in range(DRAWS):
        # A draw ends in standing still. If even that failed, the fault is in the pose that it began from.
        if draw and may_go_back and record.at.state.has_begun and (last := record.at.state.last_move):
            yield from directing.redo_body(record.store.take(last))
        take = yield from directing.propose(None)
        if directing.manner.allows(take):
            return
    raise Stumped(
        f"No take of {record.scene.names[take.who]}'s move in turn {take.turn} passed the checks "
        f"({'; '.join(take.reasons)}). All up to there is saved."
    )
