"""The settings of a training run. The defaults reproduce the shipped animator."""

from dataclasses import dataclass

from core.base.errors import BadInput

LATER_SHARE = 0.65
_RANGES = {
    "examples": (8, 10**7),
    "rounds": (0, 100),
    "prompts": (1, 10**6),
    "samples": (2, 64),
    "rank": (1, 256),
}


@dataclass(frozen=True)
class Recipe:
    model: str
    examples: int = 14_000
    """Generated for the supervised pass before the rounds."""
    rounds: int = 2
    prompts: int = 400
    """In each round."""
    samples: int = 4
    """For each prompt."""
    rank: int = 16
    seed: int = 0

    @property
    def more_examples(self) -> int:
        """Generated for each of the passes after the rounds."""
        return round(LATER_SHARE * self.examples)

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise BadInput(f"{name} must be from {least} to {most}, not {getattr(self, name)}.")
        if not 0 <= self.seed < 2**32:
            raise BadInput(f"seed must be from 0 to {2**32 - 1}, not {self.seed}.")
