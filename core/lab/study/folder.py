"""Lists the finished runs in a study's folder, so that they can be watched. It imports nothing slow."""

from dataclasses import dataclass
from pathlib import Path

from core.base.errors import BadInput
from core.models.weights.hub import read_json
from core.models.weights.profiles import PROFILES

FORMAT = 2
"""In 1, the body's figures were the programs' style numbers."""
MANIFEST, MOVES, PAGE, SCENES = "manifest.json", "moves.jsonl", "report.html", "scenes"


@dataclass(frozen=True)
class Showing:
    condition: str
    situation: str
    seed: int
    scene: Path


def is_study(folder: Path) -> bool:
    return "study_format" in read_json(folder / MANIFEST)


def profile_studied(folder: Path) -> str | None:
    """The profile with which a study was begun, so that it resumes on it whatever the default is now."""
    model = read_json(folder / MANIFEST).get("model")
    return next((name for name, each in PROFILES.items() if each.speaker == model), None)


def showings(folder: Path) -> list[Showing]:
    """The runs that have been made so far."""
    manifest = read_json(folder / MANIFEST)
    try:
        if (version := manifest["study_format"]) > FORMAT:
            raise BadInput(f"{folder} has study format {version}, and this director reads up to {FORMAT}.")
        planned = [
            Showing(
                str(each["condition"]),
                str(manifest["situations"][each["situation"] - 1]),
                int(each["seed"]),
                folder / SCENES / Path(each["scene"]).name,
            )
            for each in manifest["runs"]
        ]
        made = [each for each in planned if each.scene.is_file()]
    except (LookupError, OSError, OverflowError, TypeError, ValueError) as error:
        raise BadInput(f"{folder} is not a study's folder: its {MANIFEST} is missing or damaged.") from error
    if not made:
        raise BadInput(f"The study in {folder} has no finished run yet.")
    return made
