"""A zero-shot classifier: a second model, which says whether a claim holds of a line."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

from core.base.errors import Missing
from core.base.resources import GB, require_memory
from core.base.worker import stop_if_abandoned
from core.models.runtime.loading import OVERHEAD_GB, SAFELY, best_device
from core.models.weights.hub import model_folder, weight_files

BATCH = 8


class Classifier:
    def __init__(self, model: str) -> None:
        if (folder := model_folder(model)) is None:
            raise Missing(f"{model} has not been downloaded.")
        require_memory(OVERHEAD_GB + sum(file.stat().st_size for file in weight_files(folder)) / GB, model)
        logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, **SAFELY)
            module = AutoModelForSequenceClassification.from_pretrained(
                folder, use_safetensors=True, **SAFELY
            )
            labels = {name.lower(): number for name, number in module.config.label2id.items()}
            self._labels = [labels["contradiction"], labels["entailment"]]
        except Exception as error:  # A damaged file fails in whichever library happens to read it.
            raise Missing(f"{model} can't be loaded as a model of entailment and contradiction.") from error
        self._module = module.eval().to(best_device())

    def holds(self, claim: str, lines: Sequence[str]) -> list[float]:
        """For each line, the probability of entailment against contradiction."""
        order, found = sorted(set(lines), key=lambda line: (len(line), line)), dict[str, float]()
        for start in range(0, len(order), BATCH):
            stop_if_abandoned()
            some = order[start : start + BATCH]
            inputs = self._tokenizer(
                some, [claim] * len(some), padding=True, truncation=True, return_tensors="pt"
            )
            with torch.inference_mode():
                logits = self._module(**inputs.to(self._module.device)).logits
            found |= zip(some, logits[:, self._labels].softmax(-1)[:, 1].tolist(), strict=True)
        return [found[line] for line in lines]
