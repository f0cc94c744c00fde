"""Finds other Python packages that use the names of ours. It imports only the standard library."""

from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("core", "render", "grammars")
ROOT = Path(__file__).resolve().parents[2]
CURE = "Give director an environment of its own: in its folder, run `pipx install .`"


def find_collision() -> str | None:
    """A message that names each package of ours that is shared, hidden or gone, and the cure; else None."""
    from importlib.metadata import packages_distributions

    owners = packages_distributions()
    faults = [fault for name in PACKAGES if (fault := _fault(name, set(owners.get(name, ())) - {"director"}))]
    return " ".join([*faults, CURE]) if faults else None


def _fault(name: str, other_owners: set[str]) -> str | None:
    if other_owners:
        # pip merges both into one folder, so the path alone looks right.
        return f"director's package `{name}` collides with the one from {', '.join(sorted(other_owners))}."
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        return f"director's package `{name}` is missing. Uninstalling another of that name can remove it."
    if Path(spec.origin).resolve() != (ROOT / name / "__init__.py").resolve():
        return f"director's package `{name}` collides with {spec.origin}, which Python finds first."
    return None
