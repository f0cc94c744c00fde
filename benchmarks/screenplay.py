"""How two-page scripts are acted: `python -m benchmarks.screenplay held_out FOLDER [--profile NAME]`.

The scripts were model-written without sight of our verbs, and their directions are model-labelled. Each is
broken down, by the rules alone with `--rules`, and then acted by the planner. FOLDER gets each scene, and a
sheet that puts every label beside what was really performed, for a judge to mark.
`python -m benchmarks.screenplay list` times the listing of a feature.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from core import Production, finish
from core.models.client import Warm
from core.scene.record.scene import Note
from core.scene.script import read_script_file

SCRIPTS = Path(__file__).with_name("screenplays")
FEATURE_PAGES, PAGES_A_SCRIPT = 120, 2


def acted(script: Path, folder: Path, profile: str, by_rules: bool, models: Warm) -> Iterator[str]:
    (path := folder / f"{script.stem}.scene").unlink(missing_ok=True)
    written = read_script_file(script)
    with Production.create(
        path, "", [], profile=profile, seed=1, script=written, models=models
    ) as production:
        began = time.perf_counter()
        if by_rules:
            production.settle_script()
        finish(production.read_script())
        print(f"{script.stem}: read in {time.perf_counter() - began:.0f} s", flush=True)
        while production.scene.script_left:
            if production.scene.can_commit:
                production.commit()
            finish(production.block_script(lambda _line: {}))
            production.accept(force=True)
        found, names = production.breakdown(), production.scene.names
        assert found
        yield f"# {script.stem}\n\n## Labels"
        for number, each in enumerate(json.loads(script.with_suffix(".json").read_text())["directions"], 1):
            yield f"{number}. [{each['kind']}] {each['text']} {each['deeds'] or ''}"
        yield "\n## The breakdown"
        yield from (f"- [{each.mark or 'no mark'}] {each.text} → {each}" for each in found.readings)
        yield "\n## What was performed, in order"
        for entry in (each for turn in (*production.turns(), production.scene.turn) for each in turn.entries):
            if isinstance(entry, Note):
                yield f"\n({entry.english(names)})"
                continue
            if (shown := production.performance(entry)) and shown.start.time_s == shown.start.began_s:
                for each in shown.start.people.values():
                    place = f"{each.posture}, on the {each.support}" if each.present else "outside"
                    yield f"  opens: {each.name}: {place}; holds {sorted({*each.holding.values()})}"
            others = "".join(
                f" | meanwhile {names[each.who]} {each.sentence.english}" for each in entry.others
            )
            failed = (
                " NOT DONE: " + "; ".join(entry.sentence.unsupported) if entry.sentence.unsupported else ""
            )
            yield f"- {names[entry.who]} “{entry.move.line[:30]}”: {entry.sentence.english}{others}{failed}"


def listed() -> None:
    """The tuning scripts, over and over."""
    bodies = [
        each.read_text().partition("\n\n")[2] for each in sorted((SCRIPTS / "tuning").glob("*.fountain"))
    ]
    copies = FEATURE_PAGES // PAGES_A_SCRIPT
    with tempfile.TemporaryDirectory() as folder:
        (feature := Path(folder, "feature.fountain")).write_text("\n\n".join((bodies * copies)[:copies]))
        command = [sys.executable, "-m", "director.commands", "breakdown", str(feature), "--list"]
        began = time.perf_counter()
        last = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{last} Listed in {time.perf_counter() - began:.1f} s and {peak_mb:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=("tuning", "held_out", "list"))
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--profile", default="large")
    parser.add_argument("--rules", action="store_true")
    asked, models = parser.parse_args(), Warm()
    if asked.which == "list":
        listed()
        return
    asked.folder.mkdir(parents=True, exist_ok=True)
    for script in sorted((SCRIPTS / asked.which).glob("*.fountain")):
        sheet = "\n".join(acted(script, asked.folder, asked.profile, asked.rules, models))
        (asked.folder / f"{script.stem}.md").write_text(sheet + "\n")
    models.release()


if __name__ == "__main__":
    main()
