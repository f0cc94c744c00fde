"""Recompiles a scene's moves with the same people in another figure style. The scene is not changed."""

from dataclasses import replace

from core.base.errors import BadInput, Cancel, stop_if
from core.base.progress import Progress
from core.body.styles import style_name
from core.scene.pipeline.fallbacks import restaged
from core.scene.pipeline.perform import Moment
from core.scene.pipeline.warm_up import building, side_by_side
from core.scene.record.events import Job
from core.scene.record.node import Node
from core.scene.record.store import Store
from core.scene.record.take import Take
from core.world.performance import Performance


def restyled(store: Store, head: Node, style: str, cancel: Cancel) -> Job[list[tuple[Take, Performance]]]:
    """Each is staged from where the last one ended, so feet stay planted and eyes meet at any proportions."""
    style, nodes = style_name(style), list(store.ancestry(head))[::-1]
    moves: list[tuple[Take, Performance]] = []
    for done, node in enumerate(nodes):
        stop_if(cancel)
        if node.take:
            before = nodes[done - 1]
            cast = tuple(replace(each, look=each.look.but(style=style)) for each in store.cast(before))
            yield from side_by_side([building(each.look for each in cast)], cancel)
            yield Progress("restage", f"Restaging turn {node.state.turn}", done / len(nodes))
            moment = Moment.following(moves[-1][1] if moves else None, store, before, cast)
            take, performance = restaged(moment, store.take(node.take))
            if performance is None:
                raise BadInput(f"A move of turn {take.turn} can't be performed: {'; '.join(take.reasons)}")
            if moves:
                moves[-1] = moves[-1][0], moves[-1][1].before(take.start_s)
            moves.append((take, performance))
    return moves
