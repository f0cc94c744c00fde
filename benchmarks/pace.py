"""How much of an improvised scene somebody is speaking, and how long the gaps between its lines are.

    python -m benchmarks.pace [--profile small] [--seeds 2] [--turns 8] [--chance]

Times are read from the clips that an export gets. A line lasts from its first word to its last.
"""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.model_scene import count, empty_context_store, parser_for
from core import Casting, Production, finish
from core.models.client import Warm
from core.models.weights.profiles import SMALL
from core.world.performance import Performance
from director.commands.common.terminal import table
from tests.improvised import ChanceModels

SITUATIONS = {
    "cafe": "A café at closing time. Maya wants to lock up, and Sam has not paid.",
    "living_room": "Sam has come home late, and Maya has found a letter that was meant for him.",
    "street": "Old friends meet by chance in the street, late in the day.",
}


@dataclass
class Tally:
    play_s: float = 0.0
    make_s: float = 0.0
    speaking_s: float = 0.0
    words: int = 0
    gaps_s: list[float] = field(default_factory=list)
    moves: int = 0
    rejected: int = 0
    by_model: int = 0

    def add(self, moves: Sequence[Performance], make_s: float, rejected: int) -> None:
        clock_s, lines = 0.0, []
        for move in moves:
            if move.speech and (words := move.speech.words):
                lines.append((clock_s + words[0].start_s, clock_s + min(words[-1].end_s, move.seconds)))
                self.words += len(words)
            clock_s += move.seconds
        self.play_s, self.make_s = self.play_s + clock_s, self.make_s + make_s
        self.speaking_s += sum(end - start for start, end in lines)
        self.gaps_s += [later[0] - earlier[1] for earlier, later in pairwise(lines)]
        self.moves, self.rejected = self.moves + len(moves), self.rejected + rejected

    def row(self) -> tuple[str, ...]:
        return (
            f"{self.speaking_s / self.play_s:.0%}",
            f"{statistics.median(self.gaps_s):.2f}",
            f"{max(self.gaps_s):.1f}",
            f"{60 * self.words / self.speaking_s:.0f}",
            f"{self.play_s:.0f}",
            f"{self.make_s:.0f}",
            f"{self.moves}",
            f"{self.rejected}",
            f"{self.by_model}",
        )


def main() -> None:
    parser = parser_for(__doc__)
    parser.set_defaults(profile=SMALL.name)
    parser.add_argument("--seeds", type=count, default=2, help="scenes in each set")
    parser.add_argument("--turns", type=count, default=8)
    parser.add_argument("--chance", action="store_true", help="random lines and actions, with no model")
    options = parser.parse_args()
    tallies, warm = {name: Tally() for name in (*SITUATIONS, "all")}, Warm()
    cast = [Casting.parse(f"Sam:{options.persona}"), Casting("Maya")]
    with empty_context_store() as folder:
        for name, situation in SITUATIONS.items():
            for seed in range(1, options.seeds + 1):
                with Production.create(
                    folder / f"{name}-{seed}.scene",
                    situation,
                    cast,
                    profile=options.profile,
                    seed=seed,
                    set_name=name,
                    models=ChanceModels if options.chance else warm,
                ) as production:
                    production.may_leave = False
                    finish(production.warm_up())
                    began = time.perf_counter()
                    finish(production.run(options.turns))
                    make_s = time.perf_counter() - began
                    rejected = sum(not take.report.ok for take in production.takes())
                    for tally in (tallies[name], tallies["all"]):
                        tally.add(production.performances(), make_s, rejected)
                        tally.by_model += sum(
                            take.program_by == "model" for turn in production.turns() for take in turn.moves
                        )
        warm.release()
    head = (
        "",
        "speaking",
        "median gap",
        "longest",
        "words a minute",
        "play_s",
        "make_s",
        "moves",
        "rejected",
        "by the animator",
    )
    print(table([head, *((name, *tally.row()) for name, tally in tallies.items())]))


if __name__ == "__main__":
    main()
