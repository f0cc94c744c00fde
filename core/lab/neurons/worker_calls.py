"""The finder, the sweep and the judge, as they run in the model's process."""

from collections.abc import Generator, Iterator, Sequence

from core.base.progress import Progress
from core.lab.neurons.finder import Finder
from core.lab.neurons.inspection import sweep
from core.lab.neurons.judging import Jury
from core.lab.neurons.ranking import Ranker, Shortlist
from core.lab.neurons.readings import Inspection
from core.lab.neurons.sampling import Sampler
from core.lab.neurons.search import Search
from core.models.personas.persona import Persona
from core.models.runtime.loading import give_back_memory, open_for_gradients
from core.models.service import Service


def find(service: Service, model: str, searches: Sequence[Search]) -> Iterator[Progress | Persona]:
    """All ranking comes first, so that the two forms of the weights need not be in memory together."""
    service.unload()
    give_back_memory()
    try:
        shortlists = yield from _ranked(model, searches)
    finally:
        give_back_memory()
    sampler = Sampler(service.decoder(model))
    for search, shortlist in zip(searches, shortlists, strict=True):
        yield (yield from Finder(sampler, search).find(shortlist))


def _ranked(model: str, searches: Sequence[Search]) -> Generator[Progress, None, list[Shortlist]]:
    yield Progress("model", f"Loading {model}")
    ranker, shortlists = Ranker(open_for_gradients(model)), []
    yield Progress("model", f"Loaded {model}", 1.0)
    for search in searches:
        shortlists.append((yield from ranker.shortlist(search)))
    return shortlists


def judge(
    service: Service, model: str, personas: Sequence[Persona], classifier: str, claim: str | None
) -> Iterator[Progress | Persona]:
    from core.lab.neurons.classifier import Classifier

    yield Progress("model", f"Loading {model}")
    sampler = Sampler(service.decoder(model))
    yield Progress("model", f"Loading {classifier}")
    jury = Jury(sampler, Classifier(classifier).holds)
    for number, persona in enumerate(personas):
        yield Progress("judge", f"Judging {persona.name}", number / len(personas))
        yield jury.judged(persona, claim)


def inspect(
    service: Service, model: str, persona: Persona, doses: Sequence[float], lines: int, filtered: bool
) -> Generator[Progress, None, Inspection]:
    yield Progress("model", f"Loading {model}")
    return (yield from sweep(Sampler(service.decoder(model)), persona, doses, lines, filtered))
