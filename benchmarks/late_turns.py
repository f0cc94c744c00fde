"""What a turn costs late in a long scene, against early in it.

    python -m benchmarks.late_turns [--profile large] [--at 5 100] [--turns 4]

Only the first turn and the measured ones are generated. The rest are scripted, and the model reads each as it
is added, as it would have after writing it.
"""

import statistics
import time
from dataclasses import replace
from itertools import pairwise

import psutil

from benchmarks.model_scene import count, empty_context_store, new_scene, parser_for, scripted_turn
from benchmarks.peers.passes import in_worker, recorded, start_recording
from benchmarks.processes import memory_gb
from benchmarks.timed_moves import TimedMove, timed_moves
from core import Production, finish
from core.models.messages.requests import Cue
from core.models.service import Service
from core.models.weights.profiles import WITH_MINDS
from director.commands.common.terminal import table

HEADINGS = ("turns", "context", "s a turn", "over first", "tokens a turn", "ms a token", "over first", "GB")


def read_context(service: Service, model: str, cue: Cue) -> int:
    """Runs in the model's process. Returns the context's length in tokens."""
    from core.models.speaker.pages import page_maker

    decoder = service.decoder(model)
    return decoder.reader.read(page_maker(decoder)(cue).prompt()).length


def catch_up(production: Production) -> tuple[float, int]:
    """Have the model read the scene so far. Returns the seconds that it took, and the context's length."""
    models, model = production.lend_model(), production.profile.speaker
    record = tuple(take.move for turn in production.turns() for take in turn.moves)
    began = time.monotonic()
    length = in_worker(
        models, "benchmarks.late_turns:read_context", model, replace(models.cue, record=record)
    )
    recorded(models)
    return time.monotonic() - began, length


def costs(moves: list[TimedMove], turns: int) -> tuple[float, float, float]:
    """Seconds and tokens a turn, and seconds a token, which does not depend on how long the lines are."""
    seconds = sum(move.seconds for move in moves)
    tokens = sum(each.tokens for move in moves for each in move.passes)
    return seconds / turns, tokens / turns, seconds / max(tokens, 1)


def row(moves: list[TimedMove], first: list[TimedMove], turns: int) -> tuple[str, ...]:
    (turn_s, tokens, token_s), (first_s, _, first_token_s) = costs(moves, turns), costs(first, turns)
    starts = (each.start for move in moves for one in move.passes for each in one.rows)
    return (
        f"{moves[0].take.turn}–{moves[-1].take.turn}",
        str(max(starts, default="")),
        f"{turn_s:.2f}",
        f"{turn_s / first_s:.2f}",
        f"{tokens:.0f}",
        f"{1000 * token_s:.1f}",
        f"{token_s / first_token_s:.2f}",
        f"{memory_gb(psutil.Process()):.2f}",
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--at", type=count, nargs="+", default=[5, 100], help="the turns to start from")
    parser.add_argument("--turns", type=count, default=4, help="how many to generate from each")
    options = parser.parse_args()
    rows, first, readings = [HEADINGS], [], list[tuple[int, float, int]]()
    with empty_context_store() as folder, new_scene(folder / "s.scene", options) as production:
        start_recording(production.lend_model())
        finish(production.warm_up())
        list(timed_moves(production, 1))
        for start in sorted(options.at):
            while production.scene.committed + 1 < start:
                scripted_turn(production)
                if production.profile.speaker in WITH_MINDS:
                    readings.append((production.scene.committed, *catch_up(production)))
            moves = list(timed_moves(production, options.turns))
            first = first or moves
            rows.append(row(moves, first, options.turns))
    print(table(rows))
    if readings:
        print(f"Reading a scripted turn: median {statistics.median(each[1] for each in readings):.1f} s.")
    for (_, _, before), (turn, seconds, after) in pairwise(readings):
        if after < before:
            print(f"Turn {turn} summed up {before} tokens in {after}, which took {seconds:.1f} s.")


if __name__ == "__main__":
    main()
