"""Scores an animator's first tries on a set of prompts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from core.lab.animator.evaluate.candidates import Entrant, first_tries
from core.lab.animator.evaluate.scoring import Score
from core.lab.jobs.cluster import Cluster
from core.lab.judge.asks import Prompt

PROMPTS_A_BATCH = 7


@dataclass(frozen=True)
class Answer:
    prompt: Prompt
    written: str
    score: Score


@dataclass(frozen=True)
class Tally:
    prompts: int
    judged: int
    """Those that ask for something that the language can do."""
    do_it: int
    compile: int
    pass_checks: int

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> "Tally":
        scores, judged = (
            [each.score for each in answers],
            [each.score for each in answers if each.prompt.asks],
        )
        return cls(
            prompts=len(scores),
            judged=len(judged),
            do_it=sum(each.does_it for each in judged),
            compile=sum(not each.errors for each in scores),
            pass_checks=sum(each.passes for each in scores),
        )

    @property
    def cells(self) -> tuple[str, ...]:
        """Under `HEADINGS`."""
        pairs = (self.do_it, self.judged), (self.compile, self.prompts), (self.pass_checks, self.prompts)
        return tuple(f"{count}/{whole} ({count / whole:.1%})" if whole else "–" for count, whole in pairs)


HEADINGS = ("Do what was asked", "Compile", "Pass every check")


@dataclass(frozen=True)
class Evaluation:
    answers: tuple[Answer, ...]

    @property
    def total(self) -> Tally:
        return Tally.of(self.answers)

    @property
    def groups(self) -> dict[str, Tally]:
        names = dict.fromkeys(each.prompt.group for each in self.answers)
        return {
            name: Tally.of([each for each in self.answers if each.prompt.group == name]) for name in names
        }

    def to_json(self) -> dict[str, Any]:
        return {
            **asdict(self.total),
            "groups": {name: asdict(each) for name, each in self.groups.items()},
            "answers": [
                {
                    "text": each.prompt.text,
                    "group": each.prompt.group,
                    "written": each.written,
                    **asdict(each.score),
                }
                for each in self.answers
            ],
        }


def evaluate(
    entrant: Entrant,
    prompts: Sequence[Prompt],
    cluster: Cluster,
    text: str = "Scoring",
    folder: Path | None = None,
    before: Evaluation | None = None,
) -> Evaluation:
    """An evaluation from `before`, of the same prompts, only saves time: its answers are likely ones."""
    guesses = [each.written for each in before.answers] if before else [""] * len(prompts)
    starts = range(0, len(prompts), PROMPTS_A_BATCH)
    batches = [(prompts[at:][:PROMPTS_A_BATCH], guesses[at:][:PROMPTS_A_BATCH]) for at in starts]
    rows = cluster.gather(text, first_tries, batches, entrant, folder)
    return Evaluation(
        tuple(
            Answer(
                prompt, row["written"], Score(*(tuple(row[name]) for name in ("errors", "failed", "faults")))
            )
            for prompt, row in zip(prompts, rows, strict=True)
        )
    )
