"""The API for finding, adding, inspecting and judging a model's personas. It does not import torch."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import BadInput, Cancel, unknown
from core.base.progress import Progress
from core.lab.neurons.readings import Inspection
from core.lab.neurons.search import Search
from core.lab.neurons.vectors import Selection, parse_layers, read_vector
from core.models.client import ModelSource
from core.models.personas.catalog import catalog, own_file, read_catalog, require_free, save_persona
from core.models.personas.lookup import find_persona
from core.models.personas.persona import ADDED, MAX_AXES, RAW_DOSE, Persona, persona_name
from core.models.personas.push import Axis, check_dose, nearest_dose, parse_neuron
from core.models.weights.hub import known_shape
from core.models.weights.profiles import Shape
from core.scene.record.limits import MAX_LINE, limited

CLASSIFIER = "facebook/bart-large-mnli"
SWEEP = (0, 0.5, 0.75, 1, 1.5, 2)
"""As multiples of a persona's usual dose."""
MOST_LINES, MOST_DOSES = 32, 32
IN_WORKER = "core.lab.neurons.worker_calls"
"""The module of the functions that run in the model's process. It imports torch, so it is only named here."""
Saving = Generator[Progress, None, list[Persona]]


@dataclass(frozen=True)
class Workshop:
    model: str
    models: ModelSource
    catalog_file: Path | None = None
    """Where personas are saved, if not in the user's catalog."""
    overwrites: bool = False
    """Whether a new persona may take the place of one of its name."""

    @property
    def file(self) -> Path:
        return self.catalog_file or own_file(self.model)

    def has(self, name: str) -> bool:
        return name in read_catalog(self.file, self.model)

    def find(self, searches: Sequence[Search], cancel: Cancel = None) -> Saving:
        """Each is saved as it is found. One that does not beat its controls is weak."""
        for search in searches:
            self._require_free(search.name)
        yield from self.models.lab("download", self.model, cancel=cancel)
        events = self.models.lab("run", f"{IN_WORKER}:find", self.model, searches, cancel=cancel)
        return (yield from _collected(events, self._save))

    def judge(self, names: Sequence[str], classifier: str = CLASSIFIER, claim: str | None = None) -> Saving:
        """With no names, all of the catalog. The verdict is saved, unless the persona is a shipped one."""
        own = read_catalog(self.file, self.model)
        known = own if self.catalog_file else {each.name: each for each in catalog(self.model)}
        if stranger := next((name for name in names if name.lower() not in known), None):
            raise BadInput(unknown("persona", stranger, known))
        if claim and len(names) != 1:
            raise BadInput("A claim is about one persona. Name it.")
        if not (personas := [known[name.lower()] for name in names or known]):
            raise BadInput(f"{self.model} has no personas to judge. Run `director neurons find`.")
        for model in (self.model, classifier):
            yield from self.models.lab("download", model)

        def save(judged: Persona) -> None:
            if judged.name in own:
                save_persona(self.file, self.model, judged)

        return (
            yield from _collected(
                self.models.lab("run", f"{IN_WORKER}:judge", self.model, personas, classifier, claim), save
            )
        )

    def add(
        self,
        name: str,
        sources: Sequence[str],
        layer: int | None = None,
        *,
        key: str | None = None,
        row: int | None = None,
        layers: str | None = None,
        dose: float | None = None,
        about: str = "",
    ) -> Generator[Progress, None, Persona]:
        """`sources` are neurons by name, or files of vectors, from which `Selection` takes a part."""
        if not 1 <= len(sources) <= MAX_AXES:
            raise BadInput(f"A persona is 1 to {MAX_AXES} neurons or vectors, not {len(sources)}.")
        asked = Selection(layer, key, row, None if layers is None else parse_layers(layers))
        shape = known_shape(self.model)
        axes = tuple(dict.fromkeys(_axis(each, asked, shape) for each in sources))
        if shape:
            for axis in axes:
                axis.check(shape, self.model)
        if (layer, layers, row) != (None, None, None) and all(parse_neuron(each) for each in sources):
            raise BadInput(
                "A neuron's name holds its layer. --layer, --layers and --row are for a vector's file."
            )
        dose = RAW_DOSE if dose is None else check_dose(dose)
        persona = Persona(
            persona_name(name),
            axes,
            dose,
            evidence=ADDED,
            about=limited(about, "A line about a persona", MAX_LINE, may_be_empty=True),
        )
        self._require_free(persona.name)
        yield from self.models.lab("download", self.model)
        persona = replace(persona, hashes=(yield from self.models.lab("hashes", self.model, axes)))
        self._save(persona)
        return persona

    def inspect(
        self, name: str, doses: Sequence[float] = (), lines: int = 4, filtered: bool = True
    ) -> Generator[Progress, None, Inspection]:
        persona = find_persona(self.model, name, tuple(read_catalog(self.file, self.model).values()))
        doses = [*map(check_dose, doses)] or [nearest_dose(round(each * persona.dose, 3)) for each in SWEEP]
        if not 1 <= lines <= MOST_LINES or len(doses) > MOST_DOSES:
            raise BadInput(f"A sweep is of 1 to {MOST_LINES} lines, at no more than {MOST_DOSES} doses.")
        yield from self.models.lab("download", self.model)
        return (
            yield from self.models.lab(
                "run", f"{IN_WORKER}:inspect", self.model, persona, doses, lines, filtered
            )
        )

    def _require_free(self, name: str) -> None:
        if not self.overwrites:
            require_free(self.file, self.model, name)

    def _save(self, persona: Persona) -> None:
        save_persona(self.file, self.model, persona, self.overwrites)


def _collected(events: Iterable[Progress | Persona], save: Callable[[Persona], None]) -> Saving:
    found = []
    for event in events:
        if isinstance(event, Persona):
            save(event)
            found.append(event)
            event = Progress(f"find {event.name}", f"{event.name}: done", 1.0)
        yield event
    return found


def _axis(source: str, asked: Selection, shape: Shape | None) -> Axis:
    if neuron := parse_neuron(source):
        return neuron
    if not Path(source).suffix:
        raise BadInput(f"{source[:60]!r} is neither a neuron, such as L12N100+, nor a vector's file.")
    return read_vector(Path(source), asked, shape)
