"""The tools for the personas of the model that new scenes use."""

from dataclasses import asdict

from core.lab.neurons.api import Workshop
from core.lab.neurons.search import search_for
from core.models.default_model import needs_profile
from core.models.personas.catalog import catalog
from core.models.personas.push import parse_neuron
from director.commands.assistant.workspace import Json, Workspace, attend


class PersonaTools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def _workshop(self, *personas: str) -> Workshop:
        profile = self._workspace.profile(personas)
        return Workshop(profile.speaker, self._workspace.models(profile))

    def neurons(self) -> Json:
        """The personas of the model that new scenes use. Any other neuron can be named too, as L24N1825+."""
        speaker = self._workspace.profile().speaker
        return {"model": speaker, "personas": [each.to_json() for each in catalog(speaker)]}

    def find_persona(
        self, name: str, lines: list[str], mood: str | None = None, about: str = "", single: bool = False
    ) -> Json:
        """Find the neurons that make the model speak like a dozen example `lines`, and save them by `name`.

        `mood` is one that the body should show. With `single` it is one neuron, and never a blend.
        It takes some minutes, and never overwrites.
        """
        search = search_for(name, lines, mood, about, single)
        with self._workspace.writing:
            workshop = self._workshop()
            return {**attend(workshop.find([search]))[0].to_json(), "model": workshop.model}

    def inspect_neuron(self, name: str, doses: list[float] | None = None) -> Json:
        """The text on which a neuron, or each of a persona's, fires most, and the range of its activation.

        For each dose, which may be negative: what it adds to that activation, its lines, the words that it
        promotes, and its fluency.
        """
        with self._workspace.writing:
            workshop = self._workshop(name)
            return {"model": workshop.model, **asdict(attend(workshop.inspect(name, doses or ())))}

    def add_persona(
        self,
        name: str,
        sources: list[str],
        layer: int | None = None,
        dose: float | None = None,
        key: str | None = None,
        row: int | None = None,
        layers: str | None = None,
    ) -> Json:
        """Save neurons such as L24N1825+, or vectors in .npy, .safetensors or .gguf files, as a persona.

        A lone vector is added at `layer`. `key` names one of several tensors, and `row` a row of a matrix.
        A control vector names its own layers, and `layers`, such as "10-20", keeps only those.
        """
        if not self._workspace.named:
            raise needs_profile("A neuron or a vector")
        served = [each if parse_neuron(each) else str(self._workspace.path(each)) for each in sources]
        with self._workspace.writing:
            adding = self._workshop().add(name, served, layer, key=key, row=row, layers=layers, dose=dose)
            return attend(adding).to_json()
