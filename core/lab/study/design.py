"""Which runs a study is made of. The defaults are fourteen conditions in three situations, for six turns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any

from core.base.errors import BadInput, unknown
from core.lab.neurons.search import read_lines, shipped_personas
from core.models.messages.guards import Guards
from core.models.personas.catalog import catalog
from core.models.personas.lookup import control_of, find_persona, real_name
from core.models.personas.persona import Persona
from core.models.personas.push import Push, check_dose, parse_dose, parse_neuron
from core.models.weights.profiles import Profile
from core.scene.record.cast import Casting
from core.scene.record.doses import Steering, parse_steering
from core.scene.record.limits import MAX_LINE, MAX_SEED, MAX_SITUATION, limited
from core.scene.record.seeds import derived_seed

SITUATIONS = Path(__file__).with_name("situations.txt")
TURNS, MOST_TURNS, MOST_RUNS = 6, 100, 100_000
BASELINE = "none"
SUBJECT, OTHER = "Sam", "Maya"
ACTION = "walks 2 m to the left"
"""With a fixed line, unless another is given. Arm swing needs a walk."""
CONTROLS = ("random", "prompt")
GUARDS = ("word_filter", *(each.name for each in fields(Guards)))
_COMMENT = re.compile(r"#+( |$)")
"""So "#1 fan meets her idol" is a situation."""


@dataclass(frozen=True)
class Condition:
    name: str
    steering: Steering
    control: str = ""
    """With "random", the push is turned in a random direction. With "prompt", Sam is described instead."""


@dataclass(frozen=True)
class Run:
    condition: Condition
    situation: int
    """Counted from 1."""
    seed: int
    name: str
    """Of its files."""

    @property
    def scene_seed(self) -> int:
        """The same in every condition, so that they differ only by the push."""
        return derived_seed(self.seed, self.situation)


@dataclass(frozen=True)
class Design:
    profile: Profile
    conditions: tuple[Condition, ...]
    personas: tuple[Persona, ...]
    """Those that the conditions name, since a worker has a catalog of its own."""
    situations: tuple[str, ...]
    seeds: tuple[int, ...]
    turns: int
    guards: tuple[str, ...]
    lines: tuple[str, ...] = ()
    """If there are any, Sam says each in place of a situation, doing `action`, and Maya only listens."""
    action: str | None = None

    @property
    def runs(self) -> list[Run]:
        runs = []
        for (number, condition), situation, seed in product(
            enumerate(self.conditions), range(1, len(self.situations) + 1), self.seeds
        ):
            spelt = condition.name.lower().replace("@-", " minus ")
            words = re.sub(r"[^a-z0-9.]+", "-", spelt).strip("-")[:60]
            name = f"{number:02}-{words}-{situation}" + f"-seed-{seed}" * (len(self.seeds) > 1)
            runs.append(Run(condition, situation, seed, name))
        return runs

    def casting(self, run: Run) -> Casting:
        """Sam. Each situation and seed gives another random direction."""
        condition = run.condition
        if condition.control == "prompt":
            named = (
                find_persona(self.profile.speaker, name, self.personas)
                for name, _ in condition.steering.carried
            )
            return Casting(
                SUBJECT, about="; ".join(f"{each.name}, {each.about.lower()}".strip(", ") for each in named)
            )
        persona, dose, second, second_dose = condition.steering
        if condition.control == "random":
            persona, second = (name and control_of(name, run.scene_seed) for name in (persona, second))
        return Casting(SUBJECT, persona=persona, dose=dose, second=second, second_dose=second_dose)

    def push(self, run: Run) -> Push:
        """What Sam is pushed with."""
        sam = self.casting(run)
        carried = Steering(sam.persona, sam.dose, sam.second, sam.second_dose)
        return carried.push(self.profile.speaker, self.personas)

    def to_json(self) -> dict[str, Any]:
        """All that the results depend on, but for the code and the machine.

        A random control's `push` here is the one that it turns. `push` gives each run's own.
        """
        conditions = [
            {
                "name": each.name,
                "control": each.control or None,
                "push": []
                if each.control == "prompt"
                else each.steering.push(self.profile.speaker, self.personas).to_json(),
            }
            for each in self.conditions
        ]
        return {
            "model": self.profile.speaker,
            "conditions": conditions,
            "situations": list(self.situations),
            "action": self.action,
            "seeds": list(self.seeds),
            "turns": self.turns,
            "guards": list(self.guards),
        }


def design_for(
    profile: Profile,
    conditions: Sequence[str] = (),
    doses: Sequence[str] = (),
    *,
    controls: Sequence[str] = (),
    situations: Path | None = None,
    seeds: Sequence[int] = (),
    turns: int | None = None,
    guards: Sequence[str] = (),
    lines: Sequence[str] = (),
    action: str | None = None,
) -> Design:
    """Checked. A dose is a number, or with an x, as in 1.5x, a multiple of each persona's usual one.

    With fixed `lines`, a run has one turn unless `turns` says otherwise.
    """
    lines = tuple(dict.fromkeys(limited(each, "A line", MAX_LINE) for each in lines))
    if lines:
        action = limited(ACTION if action is None else action, "An action", MAX_LINE)
        controls = _controls_of_lines(controls, situations)
    elif action is not None:
        raise BadInput("A fixed action needs a fixed line. Give one or more with --line.")
    if turns is None:
        turns = 1 if lines else TURNS
    if not 1 <= turns <= MOST_TURNS:
        raise BadInput(f"A run has 1 to {MOST_TURNS} turns, not {turns}.")
    if any(abs(seed) > MAX_SEED for seed in seeds):
        raise BadInput(f"A seed is at most {MAX_SEED}.")
    model, controls = profile.speaker, _chosen("control", controls, CONTROLS)
    asked = [parse_steering(each) for each in conditions or _all_conditions(model)]
    pushed = [each for steering in asked for each in _dosed(steering, doses, model)]
    checks = [each for condition in pushed for each in _controls(condition, controls)]
    names = {real_name(name) for each in pushed for name, _ in each.steering.carried}
    design = Design(
        profile,
        tuple({each.name: each for each in (*pushed, *checks)}.values()),
        tuple(find_persona(model, name) for name in sorted(names)),
        tuple(f"{SUBJECT} says “{each}” ({action})" for each in lines)
        or _situations(situations or SITUATIONS),
        tuple(dict.fromkeys(seeds or (0,))),
        turns,
        _chosen("guard", guards, GUARDS),
        lines,
        action,
    )
    if (count := len(design.conditions) * len(design.situations) * len(design.seeds)) > MOST_RUNS:
        raise BadInput(f"A study has at most {MOST_RUNS:,} runs, and this one has {count:,}.")
    return design


def random_control(condition: str) -> str:
    """The name of that condition's random control."""
    return f"{condition} (random)"


def _controls_of_lines(controls: Sequence[str], situations: Path | None) -> Sequence[str]:
    """With a fixed line the speaker's prompt is never read, so what would only change it is refused."""
    if situations:
        raise BadInput("With --line, the model reads no situation. Leave out --situations.")
    if "prompt" in map(str.lower, controls):
        raise BadInput("With --line, the model reads no description of Sam. Leave out the control `prompt`.")
    return [each for each in _chosen("control", controls, CONTROLS) if each != "prompt"]


def _all_conditions(model: str) -> list[str]:
    if not (found := [each.name for each in catalog(model) if each.name in shipped_personas()]):
        raise BadInput(
            f"{model} has none of the thirteen personas. Name some, or run `director neurons find --all`."
        )
    return [BASELINE, *found]


def _dosed(asked: Steering, doses: Sequence[str], model: str) -> Iterable[Condition]:
    """A dose that the condition gives itself stands."""
    usual = asked.checked(model)
    if not usual.persona:
        return [Condition(BASELINE, usual)]
    if any(dose is not None for _, dose in asked.carried):
        return [Condition(usual.text("{}@{:g}").replace(" + ", "+"), usual)]
    steerings = [
        usual._replace(
            dose=_dose(each, usual.dose), second_dose=_dose(each, usual.second_dose) if usual.second else 0.0
        )
        for each in doses
    ]
    form = "{}@{:g}" if doses else "{}"
    return [Condition(each.text(form).replace(" + ", "+"), each) for each in steerings or [usual]]


def _dose(text: str, usual: float | None) -> float:
    try:
        number = parse_dose(text.rstrip("xX×"))
    except ValueError:
        raise BadInput(
            f"A dose is a number, or a multiple of the usual one such as 1.5x, not {text[:60]!r}."
        ) from None
    return check_dose(round(number * (usual or 0), 4) if text[-1] in "xX×" else number)


def _controls(condition: Condition, controls: Sequence[str]) -> Iterable[Condition]:
    names = [name for name, _ in condition.steering.carried]
    if not names or any(real_name(name) != name for name in names):
        return
    if "random" in controls:
        yield Condition(random_control(condition.name), condition.steering, "random")
    # A neuron's number would tell the model nothing.
    if "prompt" in controls and not any(map(parse_neuron, names)):
        yield Condition(f"{'+'.join(names)} (prompt)", condition.steering, "prompt")


def _chosen(kind: str, asked: Sequence[str], valid: Sequence[str]) -> tuple[str, ...]:
    names = [each.lower().replace("-", "_") for each in asked]
    if stranger := next((each for each in names if each not in (*valid, "all", "none")), None):
        raise BadInput(unknown(kind, stranger, (*valid, "all")))
    return tuple(each for each in valid if each in names or "all" in names)


def _situations(file: Path) -> tuple[str, ...]:
    lines = (each for each in read_lines(file) if each.strip() and not _COMMENT.match(each))
    if not (found := tuple(dict.fromkeys(limited(each, "A situation", MAX_SITUATION) for each in lines))):
        raise BadInput(f"{file} holds no situations. Write one a line.")
    return found
