"""Has the base model, with the animator's LoRA, turn English into a sketch."""

from collections.abc import Generator, Sequence

from core.models.messages.requests import Token
from core.models.runtime.decoder import GREEDY, Decoder, Sampling
from core.models.runtime.lora import Lora
from core.models.runtime.scorer import Reader
from core.models.weights.adapters import Adapter
from grammars.sketch import sketch_grammar
from grammars.vocabulary import VERBS

SAMPLED = Sampling(temperature=1.0, min_p=0.02)
NEEDS_A_SET = frozenset(("thing", "person", "door", "support"))
PRIMER = {
    "walks 2 m, then turns right": "walk distance=2\nturn deg=-90",
    "waves with the left hand while smiling": "gesture name=wave side=L\nwith express key=smile",
    "sits down": "sit stay=true",
    "raises the right arm overhead and leans left": "pose arm.R dir up, elbow straight; trunk side left",
    "takes three steps to the left and nods twice": "walk steps=3 toward=left\ngesture name=nod times=2",
    "looks up, points ahead, then jumps": "look_at toward=up\npoint_at toward=ahead\njump",
    "shrugs": "gesture name=shrug",
}


def sketch_prompt(reader: Reader, english: str) -> str:
    """Bare, since every token of it is paid for in each example and each move."""
    return f"> {reader.plain(english).lower().removesuffix('.')}\n"


class Animator:
    """With no adapter it is the untrained model, under the same grammar and after a few examples."""

    def __init__(self, decoder: Decoder, adapter: Adapter | None) -> None:
        self._decoder = decoder
        self._lora = (
            Lora.load(adapter.folder, decoder.reader.network, decoder.reader.model) if adapter else None
        )
        if adapter:
            self._grammar = sketch_grammar(adapter.verbs, adapter.gestures, adapter.plays_scenes)
            lone = [verb for verb in adapter.verbs if not NEEDS_A_SET & {*VERBS[verb].needs}]
            self._lone_grammar = sketch_grammar(lone, adapter.gestures)
        else:
            self._grammar = self._lone_grammar = sketch_grammar()
        end = decoder.reader.tokenizer.eos_token
        shown = (sketch_prompt(decoder.reader, english) + sketch + end for english, sketch in PRIMER.items())
        self._primer = "" if adapter else "".join(shown)

    def write(
        self, english: str, seeds: Sequence[Sequence[int]] = (), guess: str | None = None, alone: bool = False
    ) -> Generator[Token, None, list[str]]:
        """A sampled sketch for each seed, or with none the greedy one. A `guess` only saves time.

        For a figure that is `alone` on a bare stage, it can't name or use anything.
        """
        drafts = yield from self._decoder.draw(
            [self._primer, sketch_prompt(self._decoder.reader, english)],
            self._lone_grammar if alone else self._grammar,
            seeds or [(0,)],
            sampling=SAMPLED if seeds else GREEDY,
            lora=self._lora,
            guess=guess,
        )
        return [each.text for each in drafts]
