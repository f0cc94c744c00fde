"""The whole loop: a supervised pass, rounds of rejection sampling and three more passes, each one scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from core.base.files import replacing
from core.base.progress import OnProgress, Progress
from core.lab.animator.data.example import Example
from core.lab.animator.data.generate import Mix, generate
from core.lab.animator.evaluate.candidates import Entrant
from core.lab.animator.evaluate.evaluation import Evaluation, evaluate
from core.lab.animator.train.recipe import Recipe
from core.lab.animator.train.rejection import Trial, lessons, try_prompts
from core.lab.jobs.cluster import Cluster
from core.lab.judge.asks import Prompt
from core.models.weights.adapters import FACTS, Adapter, facts_of

RATE, ROUND_RATE = 5e-4, 6e-5
FIRST, FIRST_MIX = "Supervised", Mix(0.17)
LATER_PASSES = (
    ("Second pass", "more-data", 3.5e-4, Mix(0.05)),
    ("Third pass", "last-data", 2.5e-4, Mix(0.05)),
    ("Deeds", "deed-data", 3.5e-4, Mix(0.22, 0.48)),
)
"""The name of each, the name of its fresh examples, its rate and its mix."""
EXAMPLES_A_BATCH, TRIALS_A_BATCH = 100, 10
OWN_REPEATS = 3
REPLAY_SHARE = 0.25
"""Earlier examples, as a share of a round's own, which keep staged English in mind."""


@dataclass(frozen=True)
class Stage:
    name: str
    examples: int
    evaluation: Evaluation
    trials: tuple[Trial, ...] = ()


@dataclass(frozen=True)
class Training:
    """Every finished piece is kept in `work`, and is not made again."""

    recipe: Recipe
    work: Path
    own: Sequence[Example]
    prompts: Sequence[Prompt]
    """Each stage is scored on these. Nothing is chosen by the scores."""
    cluster: Cluster
    on_progress: OnProgress

    def run(self) -> tuple[Adapter, list[Stage]]:
        """The last stage's adapter, and every stage."""
        first = self._generate("data", self.recipe.examples, FIRST_MIX)
        adapter = self._fit(FIRST, first, RATE, None, first)
        stages = [Stage(FIRST, len(first), self._score(FIRST, adapter, None))]
        for name in (f"Round {number + 1}" for number in range(self.recipe.rounds)):
            trials = self._trials(name, adapter)
            examples = lessons(trials)
            replayed = min(round(REPLAY_SHARE * len(examples)), len(first))
            examples += [*Random(self._seed(name)).sample(first, replayed), *self.own]
            adapter = self._fit(name, examples, ROUND_RATE, adapter, first)
            stages.append(Stage(name, len(examples), self._score(name, adapter, stages[-1]), trials))
        known = first
        for name, lot, rate, mix in LATER_PASSES:
            examples = self._generate(lot, self.recipe.more_examples, mix)
            known = known + examples
            adapter = self._fit(name, examples, rate, adapter, known)
            stages.append(Stage(name, len(examples), self._score(name, adapter, stages[-1])))
        return adapter, stages

    def _generate(self, name: str, count: int, mix: Mix) -> list[Example]:
        batches = [(*each, mix) for each in self._batches(name, count, EXAMPLES_A_BATCH)]
        rows = self.cluster.gather("Generating examples", generate, batches, folder=self.work / name)
        return [*map(Example.from_json, rows), *[*self.own] * OWN_REPEATS]

    def _fit(
        self,
        name: str,
        examples: Sequence[Example],
        rate: float,
        start: Adapter | None,
        known: Sequence[Example],
    ) -> Adapter:
        """The words and verbs of the `known` examples are those that the adapter will claim."""
        folder = self._folder(name)
        if (folder / FACTS).exists():
            return Adapter.open(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.on_progress(Progress("model", f"Loading {self.recipe.model}"))
        from core.lab.jobs.tuner import Settings, Tuner
        from core.models.runtime.loading import give_back_memory

        tuner = Tuner(self.recipe.model, Settings(self.recipe.rank, 2 * self.recipe.rank), self.recipe.seed)
        if start:
            tuner.load(start.folder)
        rows = [each.as_a_row(tuner.reader) for each in examples]
        tuner.fit(rows, rate, self._seed(name), folder / "place.pt", name, self.on_progress)
        tuner.save(folder)
        del tuner
        give_back_memory()
        every, own = ([(each.text, each.sketch) for each in some] for some in (known, self.own))
        with replacing(folder / FACTS) as draft:
            draft.write_text(facts_of(self.recipe.model, every, own))
        (folder / "place.pt").unlink(missing_ok=True)
        return Adapter.open(folder)

    def _trials(self, name: str, adapter: Adapter) -> tuple[Trial, ...]:
        batches = [
            (*each, self.recipe.samples) for each in self._batches(name, self.recipe.prompts, TRIALS_A_BATCH)
        ]
        rows = self.cluster.gather(
            f"{name}: sampling", try_prompts, batches, Entrant.of(adapter), self._folder(name) / "trials"
        )
        return tuple(map(Trial.from_json, rows))

    def _score(self, name: str, adapter: Adapter, before: Stage | None) -> Evaluation:
        text, folder = f"{name}: scoring", self._folder(name) / "scores"
        return evaluate(
            Entrant.of(adapter),
            self.prompts,
            self.cluster,
            text,
            folder,
            before.evaluation if before else None,
        )

    def _batches(self, name: str, count: int, size: int) -> list[tuple[str, int]]:
        return [(f"{self._seed(name)}/{at}", min(size, count - at)) for at in range(0, count, size)]

    def _seed(self, name: str) -> str:
        return f"{self.recipe.seed}/{name}"

    def _folder(self, name: str) -> Path:
        return self.work / name.lower().replace(" ", "-")
