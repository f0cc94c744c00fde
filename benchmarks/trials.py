"""What the benchmarks of the verbs share."""

from collections.abc import Mapping
from dataclasses import replace

from core.checks.report import Report
from core.world.world import World


def named(world: World, names: Mapping[str, str]) -> World:
    """So that English and programs can refer to its people."""
    return replace(world, people={who: replace(each, name=names[who]) for who, each in world.people.items()})


def faults_of(report: Report) -> list[str]:
    """Each failed check, and each reason that the program did not compile."""
    failed = [
        f"{name} {each.value:.2f} at {each.frame} ({each.who}: {each.detail})"
        for name, each in report.failed.items()
    ]
    return [*failed, *(each.message for each in report.errors)]
