"""The finder, the sweep and the judge, as they run in the model's process."""

from collections.abc import Callable, Generator, Iterator, Sequence

from core.lab.neurons.bench import Bench
from core.lab.neurons.finder import Finder
from core.lab.neurons.judging import Jury
from core.lab.neurons.ranking import Ranker, Shortlist
from core.lab.neurons.search import Search
from core.models.decoder import Decoder
from core.models.loading import give_back_memory, open_for_gradients
from core.models.persona import Persona
from core.progress import Progress


def find(
    model: str, searches: Sequence[Search], decoder: Callable[[], Decoder]
) -> Iterator[Progress | Persona]:
    """All ranking comes first, so that the two forms of the weights need not be in memory together."""
    give_back_memory()
    try:
        shortlists = yield from _ranked(model, searches)
    finally:
        give_back_memory()
    bench = Bench(decoder())
    for search, shortlist in zip(searches, shortlists, strict=True):
        yield (yield from Finder(bench, search).find(shortlist))


def _ranked(model: str, searches: Sequence[Search]) -> Generator[Progress, None, list[Shortlist]]:
    yield Progress("model", f"Loading {model}")
    ranker, shortlists = Ranker(open_for_gradients(model)), []
    yield Progress("model", f"Loaded {model}", 1.0)
    for search in searches:
        shortlists.append((yield from ranker.shortlist(search)))
    return shortlists


def judge(
    decoder: Decoder, personas: Sequence[Persona], classifier: str, claim: str | None
) -> Iterator[Progress | Persona]:
    from core.lab.neurons.classifier import Classifier

    yield Progress("model", f"Loading {classifier}")
    jury = Jury(Bench(decoder), Classifier(classifier).holds)
    for number, persona in enumerate(personas):
        yield Progress("judge", f"Judging {persona.name}", number / len(personas))
        yield jury.judged(persona, claim)
