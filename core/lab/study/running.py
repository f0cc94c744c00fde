"""Makes one run of the study in a worker: directs a scene unattended and returns a row for each move."""

import platform
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.base.errors import BadInput, Stumped
from core.base.progress import finish
from core.lab.study.design import OTHER, SUBJECT, Design, Run
from core.lab.study.measures import body_measures, is_repeat
from core.lab.study.moves import Row
from core.models.client import Warm
from core.models.messages.guards import Guards
from core.models.messages.requests import Trace
from core.production import Production
from core.program.moods import plan_mood
from core.scene.record.cast import Casting
from core.scene.record.events import Event, Job
from core.scene.record.take import Take

PACKAGES = ("director", "onnxruntime", "torch", "transformers", "llguidance", "numpy", "anny")
WARM, STOP = Warm(), threading.Event()
"""Of this process: its model, and what cancels its runs."""
_one_at_a_time = threading.Lock()
"""A worker's threads share one model."""
_UNTRACED = Trace(0, "", (), (), (), (), ())
"""Of a fixed line."""


@dataclass(frozen=True)
class Outcome:
    scene: bytes
    rows: list[Row]
    setup: dict[str, Any]
    """The weights that wrote it, how they were run, and the worker's versions."""
    failure: str = ""
    """Why a guard ended it early. It then has no rows, since a part would be biased."""


def make_run(design: Design, run: Run) -> Outcome:
    traces: dict[int, Trace] = {}

    def on_event(event: Event) -> None:
        if isinstance(event, Trace):
            traces[event.seed] = event

    with _one_at_a_time, TemporaryDirectory() as folder:
        with Production.create(
            path := Path(folder, "run.scene"),
            design.situations[run.situation - 1],
            # In their own looks whatever the situation says, so that every run measures the same bodies.
            [replace(design.casting(run), look=SUBJECT), Casting(OTHER, OTHER)],
            profile=design.profile.name,
            model=design.profile.speaker,
            seed=run.scene_seed,
            word_filter="word_filter" in design.guards,
            personas=design.personas,
            models=WARM,
        ) as production:
            # Whoever left would stay out, and runs with fewer moves could not be compared.
            production.traces, production.may_leave = True, False
            production.guards = Guards(*(each.name in design.guards for each in fields(Guards)))
            try:
                job = _recite(production, design, run) if design.lines else production.run(design.turns, STOP)
                finish(job, on_event)
                rows, failure = _rows(production, run, traces), ""
            except Stumped as error:
                rows, failure = [], str(error)
            # Turns that a person adds are made as in any scene.
            production.set_word_filter(True)
        versions = {"python": platform.python_version(), **{name: version(name) for name in PACKAGES}}
        setup = {"models": WARM(production.profile).facts(), "versions": versions}
        return Outcome(path.read_bytes(), rows, setup, failure)


def check_action(design: Design) -> None:
    """Raise `BadInput` unless Sam can do all of the fixed action in every turn. It loads no model."""
    cast = [Casting(SUBJECT, SUBJECT), Casting(OTHER, OTHER)]
    with (
        TemporaryDirectory() as folder,
        Production.create(
            Path(folder, "try.scene"),
            design.situations[0],
            cast,
            profile=design.profile.name,
            model=design.profile.speaker,
            seed=0,
        ) as production,
    ):
        for _ in range(design.turns):
            take = finish(production.block(SUBJECT, design.lines[0], design.action))
            if problems := "; ".join(take.sentence.unsupported):
                raise BadInput(
                    f"{SUBJECT} can't do that action in an empty set, in turn {take.turn}. {problems}"
                )
            _end_turn(production)


def _recite(production: Production, design: Design, run: Run) -> Job[None]:
    """In each turn Sam says the run's line and does the action. The model only gives it a body."""
    for _ in range(design.turns):
        take = yield from production.write(
            design.lines[run.situation - 1], design.action, who=SUBJECT, cancel=STOP
        )
        if not (take.report.ok if production.guards.retries else take.playable):
            raise Stumped(f"No take in turn {take.turn} passed the checks ({'; '.join(take.reasons)}).")
        _end_turn(production)


def _end_turn(production: Production) -> None:
    production.accept(force=True)
    production.listen(OTHER)
    production.commit()


def _rows(production: Production, run: Run, traces: Mapping[int, Trace]) -> list[Row]:
    moves, takes = [take for turn in production.turns() for take in turn.moves], production.takes()
    heading = {"condition": run.condition.name, "situation": run.situation, "seed": run.seed, "run": run.name}
    return [
        {
            **heading,
            **_said(take, production.scene.names, [each.move.line for each in moves[:at]]),
            **_done(
                production,
                take,
                next(each for each in takes if (each.turn, each.who) == (take.turn, take.who)),
                traces[take.seed] if take.line_by == "model" else _UNTRACED,
            ),
        }
        for at, take in enumerate(moves)
    ]


def _said(take: Take, names: Mapping[str, str], earlier: Sequence[str]) -> Row:
    shown = take.to_json(names)
    kept = ("turn", "who", "line", "actions", "sentence", "push", "moods", "program", "program_by")
    return {**{name: shown[name] for name in kept}, "repeats": is_repeat(take.move.line, earlier)}


def _done(production: Production, take: Take, first: Take, trace: Trace) -> Row:
    """`first` is the first take of this move, before any retry."""
    performance = production.performance(take)
    assert take.program and performance, "an accepted take has compiled"
    is_written = bool(take.program.style) and take.program_by == "model"
    return {
        "mood": plan_mood(take.program.plan)[0],
        "style_written": is_written if production.profile.writes_programs else None,
        **body_measures(performance),
        "clean": first.report.ok,
        "failed": list(first.reasons),
        "stepped_in": [*trace.stepped_in, *["retries"] * (first.id != take.id)],
        "prompt": trace.prompt,
        "tokens": list(trace.tokens),
        "token_texts": list(trace.texts),
        "logprobs_pushed": list(trace.pushed),
        "logprobs_unpushed": list(trace.unpushed),
    }
