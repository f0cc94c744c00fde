"""A move made by transformers, peft and outlines, as their docs show them."""

import outlines
import torch
from outlines.types.dsl import Term, to_regex
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.peers.work import Work, timed
from core.models.speaker.speaker import DRAFTS, MIN_P, TEMPERATURE
from core.models.weights.adapters import Adapter

SAMPLED = {"do_sample": True, "temperature": TEMPERATURE, "min_p": MIN_P, "top_k": 0}


class Peer:
    def load(self, adapter: Adapter) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(adapter.model)
        self._tokenizer.chat_template = None  # The prompts have been through it already.
        base = AutoModelForCausalLM.from_pretrained(adapter.model)
        self._network = PeftModel.from_pretrained(base, adapter.folder)
        self._model = outlines.from_transformers(base, self._tokenizer)
        self._generators: dict[str, outlines.Generator] = {}

    def move(self, work: Work) -> tuple[dict[str, float], str]:
        """Each stage's seconds, and the sketch. Compiling a grammar is not counted."""
        line, actions, sketch = map(
            self._generator, (work.line_grammar, work.actions_grammar, work.sketch_grammar)
        )
        written = []
        with self._network.disable_adapter(), torch.no_grad():
            seconds = timed(
                line=lambda: line(
                    work.line_prompt, num_return_sequences=DRAFTS, max_new_tokens=80, **SAMPLED
                ),
                actions=lambda: actions(work.actions_prompt, max_new_tokens=40, **SAMPLED),
                mood=lambda: self._network(**self._tokenizer(work.mood_prompt, return_tensors="pt")),
            )
        seconds |= timed(
            program=lambda: written.append(sketch(work.sketch_prompt, do_sample=False, max_new_tokens=200))
        )
        # Outlines can't stream from transformers.
        return {**seconds, "first word": seconds["line"]}, written[0]

    def _generator(self, grammar: Term) -> outlines.Generator:
        if (regex := to_regex(grammar)) not in self._generators:
            self._generators[regex] = outlines.Generator(self._model, grammar, backend="llguidance")
        return self._generators[regex]
