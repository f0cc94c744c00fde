"""One training example for the animator."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from core.lab.judge.asks import Ask

if TYPE_CHECKING:
    from core.lab.jobs.tuner import Row
    from core.models.runtime.scorer import Reader


@dataclass(frozen=True)
class Example:
    text: str
    sketch: str
    asks: tuple[Ask, ...] = ()
    """Empty where the judge can't be told what the text asks for."""

    def as_a_row(self, reader: "Reader") -> "Row":
        from core.models.animator.sketch_writer import sketch_prompt

        prompt = reader.part(sketch_prompt(reader, self.text), first=True)
        written = [*reader.encode(self.sketch), reader.tokenizer.eos_token_id]
        return prompt + written, [False] * len(prompt) + [True] * len(written)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "asks": [each.model_dump(exclude_defaults=True) for each in self.asks]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Example":
        return cls(data["text"], data["sketch"], tuple(Ask(**each) for each in data["asks"]))
