"""How much worse the engine's converted weights predict text than the original weights do.

    python -m benchmarks.perplexity [--profile large] [--tokens 384] [FILE ...]

The original weights are run by transformers, with sums in float32. Only one model is loaded at a time.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import torch

from benchmarks.model_scene import count, parser_for
from core import DirectorError
from core.models.runtime.loading import give_back_memory, open_for_gradients, open_reader
from core.models.runtime.networks import widening
from core.models.runtime.networks.network import Additions
from core.models.runtime.scorer import Reader
from core.models.weights.profiles import PROFILES
from director.commands.common.terminal import table

ROOT = Path(__file__).resolve().parents[1]
TEXTS = (ROOT / "docs/tutorial.md", ROOT / "tests/director/commands/last_train.fountain")


def losses(reader: Reader, texts: Sequence[str], most: int) -> list[torch.Tensor]:
    """For each text, the negative log-probability of each token but its first."""
    print(f"Reading with {reader.network.precision}.", flush=True)
    found = []
    for text in texts:
        if len(tokens := reader.part(text, first=True)[:most]) < 3:
            raise SystemExit(f"{text[:40]!r} gives {len(tokens)} tokens, and at least 3 are needed.")
        logits, _ = reader.network.read(None, [tokens[:-1]], None, Additions())
        found.append(
            torch.nn.functional.cross_entropy(logits.cpu(), torch.tensor(tokens[1:]), reduction="none")
        )
    return found


def row(name: str, original: torch.Tensor, converted: torch.Tensor) -> tuple[str, ...]:
    """The interval takes the tokens' differences to be independent."""
    gaps = converted - original
    margin = 1.96 * gaps.std() / math.sqrt(len(gaps))
    low, rise, high = (f"{math.expm1(gaps.mean() + each):+.1%}" for each in (-margin, 0, margin))
    perplexities = (f"{each.mean().exp():.2f}" for each in (original, converted))
    return name, str(len(gaps)), *perplexities, rise, f"{low} to {high}"


def main() -> None:
    parser = parser_for(__doc__, persona=False)
    parser.add_argument("--tokens", type=count, default=384, help="how many to read of each text")
    parser.add_argument("files", type=Path, nargs="*", default=TEXTS, metavar="FILE")
    options = parser.parse_args()
    model = PROFILES[options.profile].speaker
    try:
        texts = [file.read_text(encoding="utf-8") for file in options.files]
        converted = losses(open_reader(model), texts, options.tokens)
        give_back_memory()
        widening.NATIVE_TYPE = torch.float32
        original = losses(open_for_gradients(model), texts, options.tokens)
    except (DirectorError, OSError, UnicodeError) as error:
        raise SystemExit(str(error)) from error
    rows = [("text", "tokens", "original", "converted", "rise", "95% interval")]
    rows += map(row, (file.name for file in options.files), original, converted)
    print(table([*rows, row("all", torch.cat(original), torch.cat(converted))]))


if __name__ == "__main__":
    main()
