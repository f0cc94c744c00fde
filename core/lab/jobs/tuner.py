"""Supervised training of a LoRA with peft. It saves checkpoints, so that a killed run can resume."""

import math
import time
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from core.base.errors import BadInput, DirectorError, Missing
from core.base.files import replacing
from core.base.progress import OnProgress, Progress
from core.models.runtime.loading import open_reader
from core.models.runtime.networks.plain import Plain
from core.models.weights.adapters import WEIGHTS

BATCH_TOKENS = 288
"""Examples of like length share a pass, so that little is padding."""
SORTED_RUN = 256
WARM_UP, COOL_DOWN = 0.03, 0.5
"""The shares of the steps in which the rate rises from 0, and falls back to it."""
SAVE_EVERY_S = 60

Row = tuple[list[int], list[bool]]
"""An example's tokens, and whether each is one that the model learns to write."""


@dataclass(frozen=True)
class Settings:
    rank: int
    alpha: int
    frozen_share: float = 0.25
    """The lowest layers get no adapter, which spares their backward pass."""
    frozen_linears: tuple[str, ...] = ()
    passes_a_step: int = 2


class Tuner:
    def __init__(self, model: str, settings: Settings, seed: int) -> None:
        self._settings = settings
        self.reader = open_reader(model, exact=True)
        if self.reader.tokenizer.eos_token_id is None:
            raise BadInput(f"{model} can't be trained: its tokenizer has no end token.")
        assert isinstance(self.reader.network, Plain)
        network = self.reader.network.module
        self._device = network.device
        self._halved = network.dtype == torch.bfloat16 or (self._device.type == "cpu" and _has_bfloat16())
        if self._halved and self._device.type == "cpu":
            for weight in network.parameters():  # Not the buffers: the rotary angles need their precision.
                weight.data = weight.data.bfloat16()
            network.set_attn_implementation("eager")
        torch.manual_seed(seed)
        linears = _linears(network, model, settings)
        self._config = LoraConfig(r=settings.rank, lora_alpha=settings.alpha, target_modules=linears)
        with warnings.catch_warnings(action="ignore"):  # Of GPT-2's transposed weights, which it allows for.
            self._network = get_peft_model(network, self._config)
        self._weights = [each for each in self._network.parameters() if each.requires_grad]

    def load(self, folder: Path) -> None:
        try:
            set_peft_model_state_dict(self._network, load_file(folder / WEIGHTS))
        except (RuntimeError, SafetensorError) as error:
            raise BadInput(f"{folder} is damaged. Delete it, and that stage starts again.") from error

    def save(self, folder: Path) -> None:
        """In peft's format, as float16."""
        self._config.base_model_name_or_path = self.reader.model
        self._config.save_pretrained(folder)
        save_file({name: each.half().cpu() for name, each in self._state().items()}, folder / WEIGHTS)

    def fit(
        self,
        rows: Sequence[Row],
        rate: float,
        seed: str,
        place: Path,
        text: str,
        on_progress: OnProgress,
    ) -> None:
        """One pass over the rows. `place` is the file that it resumes from."""
        batches, passes = _batches(list(rows), Random(seed)), self._settings.passes_a_step
        steps = [batches[at : at + passes] for at in range(0, len(batches), passes)]
        optimizer = torch.optim.AdamW(self._weights, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
        first, began = self._resume(place, optimizer), time.monotonic()
        saved_at, recent = began, list[float]()
        for number in range(first, len(steps)):
            share = (number + 0.5) / len(steps)
            optimizer.param_groups[0]["lr"] = rate * min(share / WARM_UP, 1, (1 - share) / COOL_DOWN)
            recent = [*recent[-49:], self._step(steps[number], optimizer)]
            if (now := time.monotonic()) - saved_at > SAVE_EVERY_S:
                with replacing(place) as draft:
                    torch.save((number + 1, self._state(), optimizer.state_dict()), draft)
                saved_at = now
            left_min = (now - began) / (number + 1 - first) * (len(steps) - number - 1) / 60
            news = f"{text}: loss {sum(recent) / len(recent):.4f}, {math.ceil(left_min)} min left"
            on_progress(Progress(text, news, (number + 1) / len(steps)))

    def _state(self) -> dict[str, torch.Tensor]:
        return get_peft_model_state_dict(self._network, save_embedding_layers=False)

    def _resume(self, place: Path, optimizer: torch.optim.Optimizer) -> int:
        if not place.exists():
            return 0
        try:
            step, weights, moments = torch.load(place, map_location=self._device, weights_only=True)
        except Exception as error:  # The unpickler lets through whatever a damaged file trips.
            raise BadInput(f"{place} is damaged. Delete it, and this stage starts again.") from error
        set_peft_model_state_dict(self._network, weights)
        optimizer.load_state_dict(moments)
        return int(step)

    def _step(self, batches: list[list[Row]], optimizer: torch.optim.Optimizer) -> float:
        """Returns the loss for each token written."""
        written, total = sum(sum(scored) for rows in batches for _, scored in rows), 0.0
        for rows in batches:
            try:
                loss = self._loss(rows) / written
                loss.backward()
            except torch.OutOfMemoryError as error:
                raise Missing(f"The GPU has too little memory to train {self.reader.model}.") from error
            total += loss.item()
        if not math.isfinite(total):
            raise DirectorError(f"Training {self.reader.model} diverged: its loss is no longer a number.")
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        return total

    def _loss(self, rows: list[Row]) -> torch.Tensor:
        # Padding comes after all that is scored, so it needs no mask.
        longest = max(len(tokens) for tokens, _ in rows)
        padded = torch.tensor(
            [tokens + [0] * (longest - len(tokens)) for tokens, _ in rows], device=self._device
        )
        spans = [scored[1:] + [False] * (longest - len(scored)) for _, scored in rows]
        scored = torch.tensor(spans, device=self._device)
        with (
            self._logits_only_at(scored),
            torch.autocast(self._device.type, torch.bfloat16, self._halved),
            disable_input_dtype_casting(self._network, self._halved),
        ):
            logits = self._network(input_ids=padded[:, :-1], use_cache=False).logits[0]
        return torch.nn.functional.cross_entropy(logits.float(), padded[:, 1:][scored], reduction="sum")

    def _logits_only_at(self, scored: torch.Tensor) -> AbstractContextManager[Any]:
        head = self._network.get_output_embeddings()
        return head.register_forward_pre_hook(lambda _head, inputs: inputs[0][scored][None])


def _has_bfloat16() -> bool:
    """Whether the processor multiplies it natively, which more than doubles the speed."""
    probes = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return any(getattr(torch.cpu, name, bool)() for name in probes)


def _linears(network: Any, model: str, settings: Settings) -> str:
    """A pattern for the names of the linears in the upper layers."""
    lists = [(name, each) for name, each in network.named_modules() if isinstance(each, torch.nn.ModuleList)]
    if not lists:
        raise BadInput(f"{model} can't be trained: it has no list of layers.")
    path, layers = max(lists, key=lambda pair: len(pair[1]))
    linears = (name for name, each in layers.named_modules() if type(each).__name__ in ("Linear", "Conv1D"))
    names = sorted({name.split(".", 1)[1] for name in linears if not name.endswith(settings.frozen_linears)})
    upper = range(int(len(layers) * settings.frozen_share), len(layers))
    return rf"{path}\.({'|'.join(map(str, upper))})\.({'|'.join(names)})"


def _batches(rows: list[Row], chance: Random) -> list[list[Row]]:
    chance.shuffle(rows)
    batches: list[list[Row]] = []
    for start in range(0, len(rows), SORTED_RUN):
        batches.append([])
        for row in sorted(rows[start : start + SORTED_RUN], key=lambda each: len(each[0])):
            if batches[-1] and len(row[0]) * (len(batches[-1]) + 1) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(row)
    chance.shuffle(batches)
    return batches
