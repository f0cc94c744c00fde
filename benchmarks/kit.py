"""Scores animators on people's own wording: descriptions from the KIT Motion-Language Dataset.

    python benchmarks/kit.py DESCRIPTIONS.txt [ANIMATOR...]

The descriptions (Plappert, Mandery and Asfour, 2016) were written by its volunteers, and are not part of
this project. `kit_labels.jsonl` gives, by hash, what 75 of them ask for. Those labels are model-written.
"""

import hashlib
import json
import sys
from pathlib import Path

from core.lab.animator.evaluate.evaluation import HEADINGS, evaluate
from core.lab.animator.train.runs import find_entrant
from core.lab.jobs.cluster import open_cluster
from core.lab.judge.asks import Prompt
from core.models.weights.profiles import find_profile
from director.commands.common.terminal import Meter, table


def labelled(descriptions: Path) -> list[Prompt]:
    rows = map(json.loads, Path(__file__).with_name("kit_labels.jsonl").read_text().splitlines())
    labels = {row["sha256"]: row["asks"] for row in rows}
    lines = (each.strip() for each in descriptions.read_text(encoding="utf-8").splitlines())
    by_hash = {hashlib.sha256(each.encode()).hexdigest()[:16]: each for each in lines}
    return [Prompt(text=text, asks=labels[key]) for key, text in by_hash.items() if key in labels]


def main(descriptions: str, *animators: str) -> None:
    prompts, rows = labelled(Path(descriptions)), [("Animator", *HEADINGS)]
    with Meter() as meter, open_cluster(None, meter) as cluster:
        for name in animators or ("planner", None):
            result = evaluate(find_entrant(name, find_profile()), prompts, cluster)
            rows.append((name or "the one in use", *result.total.cells))
    print(table(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
