"""The checker's result: each check's worst value, its limit, and whether it passed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.base.stored import from_stored, stored_fields
from core.program.problems import Problem


@dataclass(frozen=True)
class Finding:
    """One check's worst value. It passes at or under its limit, unless the limit is `at_least`."""

    value: float
    limit: float
    unit: str
    frame: int = 0
    bone: str | None = None
    """The part of the body where it is worst."""
    who: str | None = None
    """The id of the character whose body that is."""
    beat: str | None = None
    """The id of the beat that moved that part at that frame, if one did."""
    detail: str = ""
    """What was measured, in words: "left hand into chest"."""
    at_least: bool = False

    @property
    def error(self) -> float:
        """As a share of what is allowed: past 1 it fails."""
        return self.limit / max(self.value, 1e-9) if self.at_least else self.value / self.limit

    @property
    def passed(self) -> bool:
        return self.error <= 1

    @property
    def relation(self) -> str:
        """The sign that stands truly between the value and the limit."""
        return ("<", "≥")[self.passed] if self.at_least else (">", "≤")[self.passed]


def nearest_its_limit(findings: Iterable[Finding]) -> Finding:
    """The one that uses most of its limit; the first, among equals."""
    return max(findings, key=lambda each: each.error)


@dataclass(frozen=True)
class Report:
    """A program that never compiled has `errors` and no `checks`."""

    checks: Mapping[str, Finding] = field(default_factory=dict)
    frames: int = 0
    fps: int = 24
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    compile_s: float = field(default=0.0, compare=False)
    check_s: float = field(default=0.0, compare=False)

    @property
    def failed(self) -> Mapping[str, Finding]:
        return {name: finding for name, finding in self.checks.items() if not finding.passed}

    @property
    def ok(self) -> bool:
        return not self.errors and not self.failed

    @property
    def score(self) -> float:
        """The mean of exp(−error): 1 is flawless."""
        scores = [math.exp(-each.error) for each in self.checks.values()]
        return sum(scores) / len(scores) if scores else 0.0

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "score": round(self.score, 4),
            "frames": self.frames,
            "fps": self.fps,
            "errors": [stored_fields(error) for error in self.errors],
            "warnings": list(self.warnings),
            "checks": {
                name: {"pass": each.passed, **stored_fields(each)} for name, each in self.checks.items()
            },
            "timings": {"compile_s": round(self.compile_s, 4), "check_s": round(self.check_s, 4)},
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Report":
        checks = {
            name: from_stored(Finding, {key: value for key, value in each.items() if key != "pass"})
            for name, each in data["checks"].items()
        }
        errors = tuple(from_stored(Problem, error) for error in data["errors"])
        timings = data["timings"]["compile_s"], data["timings"]["check_s"]
        return cls(checks, data["frames"], data["fps"], errors, tuple(data["warnings"]), *timings)
