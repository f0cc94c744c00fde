"""The entry points of training: run it in its own folder, install the result, pick an animator to score."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from core.base.errors import BadInput
from core.base.files import replacing
from core.base.progress import OnProgress, Progress, quietly
from core.lab.animator.data.example import Example
from core.lab.animator.data.own_scenes import scene_examples
from core.lab.animator.evaluate.candidates import PLANNER, Entrant
from core.lab.animator.train.model_card import CARD, card
from core.lab.animator.train.recipe import Recipe
from core.lab.animator.train.training import Stage, Training
from core.lab.jobs.cluster import open_cluster
from core.lab.jobs.run_folder import WORK, claimed, publish
from core.lab.judge.asks import Prompt, prompt_lines
from core.models.weights.adapters import FILES, Adapter, adapter_in_use, installed_folder
from core.models.weights.download import download
from core.models.weights.hub import read_json
from core.models.weights.profiles import Profile


def train(
    recipe: Recipe,
    out: Path,
    prompts: Sequence[Prompt],
    scenes: Sequence[Path] = (),
    scheduler: str | None = None,
    on_progress: OnProgress = quietly,
    *,
    force: bool = False,
) -> list[Stage]:
    """Train an adapter into `out`, or go on with the run that is there. `force` replaces edited results."""
    kept = out / WORK / "own.json"
    own = _own_examples(kept, scenes, on_progress)
    for progress in download(recipe.model):
        on_progress(progress)
    names, scored = [each.name for each in scenes], hashlib.sha256(prompt_lines(prompts).encode()).hexdigest()
    facts = {**asdict(recipe), "scenes": names, "scored prompts": scored}
    with open_cluster(scheduler, on_progress) as cluster, claimed(out, facts, "train") as work:
        with replacing(kept) as draft:
            draft.write_text(json.dumps({"examples": [each.to_json() for each in own]}))
        adapter, stages = Training(recipe, work, own, prompts, cluster, on_progress).run()
        files = {name: (adapter.folder / name).read_bytes() for name in FILES}
        publish(out, {**files, CARD: card(recipe, len(own), stages)}, force)
    return stages


def install(adapter: Adapter) -> Path:
    """Make it the animator of its model on this machine. Returns its folder; delete that to undo this."""
    folder = installed_folder(adapter.model)
    adapter.copy_to(folder)
    return folder


def find_entrant(name: str | None, profile: Profile, base: str | None = None) -> Entrant:
    """`planner`, an `untrained` base model, an adapter's folder, or with no name the animator in use."""
    if name == "planner":
        return PLANNER
    if name == "untrained":
        return Entrant("sketches", base or profile.animator)
    if name is not None and not Path(name).is_dir():
        raise BadInput(f"{name[:200]!r} is not planner, untrained, or a folder that `director train` wrote.")
    if adapter := adapter_in_use(profile) if name is None else Adapter.open(Path(name)):
        return Entrant.of(adapter)
    if profile.writes_programs:
        return Entrant("programs", profile.animator)
    raise BadInput(f"{profile.animator} has no animator. Train one, or score `untrained` or `planner`.")


def _own_examples(kept: Path, scenes: Sequence[Path], on_progress: OnProgress) -> list[Example]:
    """As they were when the run began, since a director goes on with a scene meanwhile."""
    if kept.exists():
        try:
            return [Example.from_json(each) for each in read_json(kept)["examples"]]
        except (KeyError, TypeError, ValueError) as error:
            raise BadInput(f"{kept} is damaged. Delete it, and the scenes are read again.") from error
    own = []
    for scene in scenes:
        own += (found := scene_examples(scene))
        on_progress(Progress("scenes", f"{scene}: {len(found)} of its programs can be learnt"))
    return own
