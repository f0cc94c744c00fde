"""A 4 m walk on each look, measured on the exported .glb, beside its limits and the captured ranges.

Run it with `python benchmarks/exported_walk.py [LOOK ...]`. It exits with 1 if a figure is out of range.
The captures are of adults, so the child is measured only when named.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

# The glTF reader and the measures are the tests' own, which share no code with the exporter or the checker.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from core.body.lookbook import looks
from tests.render.export.walk import exported_walk, measure

GROWN_YEARS = 13


def main(names: list[str]) -> int:
    with TemporaryDirectory() as folder:
        columns = [measure(exported_walk(name, Path(folder, "walk.glb"))) for name in names]
    print(f"| Measure | Range | {' | '.join(names)} |\n|---|---|{'---|' * len(names)}")
    for label, first in columns[0].items():
        cells = (f"{column[label].value:.2f}{'' if column[label].met else ' (miss)'}" for column in columns)
        print(f"| {label} | {first.low:g} to {first.high:g} | {' | '.join(cells)} |")
    return int(not all(figure.met for column in columns for figure in column.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [name for name, look in looks().items() if look.age_years >= GROWN_YEARS]))
