"""The acts that a direction can be read as, from `acts.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

from grammars.vocabulary import ACTIONS


@dataclass(frozen=True)
class Act:
    group: str
    says: str
    opens: str = ""
    implies: str = ""
    tool: str = ""
    mutual: bool = False

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.implies.split())

    def needs(self, blank: str) -> bool:
        return f"{{{blank}}}" in re.sub(r"\[.*?\]", "", self.says)

    def english(self, **blanks: str | None) -> str:
        def optional(found: re.Match[str]) -> str:
            return found[1] if blanks[found[2]] else ""

        return re.sub(r"\[([^{]*\{(\w+)\})\]", optional, self.says).format_map(blanks)


def table(name: str) -> dict[str, Any]:
    """One of this folder's TOML files."""
    return tomllib.loads(resources.files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


ACTS: Mapping[str, Act] = {
    **{name: Act("gestures", says) for name, says in ACTIONS.items()},
    **{
        name: Act(group, row) if isinstance(row, str) else Act(group, **row)
        for group, rows in table("acts").items()
        for name, row in rows.items()
    },
}


def acts_of(*groups: str) -> frozenset[str]:
    return frozenset(name for name, each in ACTS.items() if each.group in groups)


MUTUAL = frozenset(name for name, each in ACTS.items() if each.mutual)
LAYERS = acts_of("gestures", "looks")
"""These can be done during something else."""
