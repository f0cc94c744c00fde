"""Trains a model to restate directions: `python -m core.lab.reader.train MODEL FOLDER`.

The scenes in `pages/` are model-written and model-labelled. If it is stopped, the same command goes on.
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from core.base.progress import OnProgress
from core.lab.jobs.tuner import Row, Settings, Tuner
from core.models.reader.restating import ARROW
from core.models.runtime.scorer import Reader

PAGES = Path(__file__).with_name("pages")
SETTINGS = Settings(
    rank=8, alpha=32, frozen_share=0.4, frozen_linears=("gate_proj", "up_proj"), passes_a_step=1
)
RATE, SEED = 4e-4, 0


def pages() -> list[str]:
    files = sorted(PAGES.glob("*.txt"))
    return [f"{page}\n" for each in files for page in each.read_text("utf-8").strip().split("\n\n")]


def as_a_row(reader: Reader, page: str) -> Row:
    """Only the answers are learnt."""
    parts = reader.parts([each for each in re.split(rf"(?<={ARROW})( .*\n)", page) if each])
    return [each for part in parts for each in part], [
        at % 2 == 1 for at, part in enumerate(parts) for _ in part
    ]


def train(model: str, folder: Path, texts: Sequence[str], on_progress: OnProgress) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tuner, place = Tuner(model, SETTINGS, SEED), folder / "place.pt"
    tuner.fit([as_a_row(tuner.reader, each) for each in texts], RATE, str(SEED), place, "Reader", on_progress)
    tuner.save(folder)
    place.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    asked = parser.parse_args()
    train(asked.model, asked.folder, pages(), lambda each: print(each.text, flush=True))


if __name__ == "__main__":
    main()
