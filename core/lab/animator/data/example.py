"""One training example for the animator."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.lab.judge.asks import Ask


@dataclass(frozen=True)
class Example:
    text: str
    sketch: str
    asks: tuple[Ask, ...] = ()
    """Empty where the judge can't be told what the text asks for."""

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "asks": [each.model_dump(exclude_defaults=True) for each in self.asks]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Example":
        return cls(data["text"], data["sketch"], tuple(Ask(**each) for each in data["asks"]))
