"""Finds a model's LoRA adapters, and what the animator's was trained on. Nothing here loads weights."""

import hashlib
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from core.base.errors import BadInput
from core.base.files import data_dir, replacing
from core.models.animator.wordings import is_taught
from core.models.weights.hub import read_json
from core.models.weights.profiles import Profile
from core.program.planning.sentence import Sentence
from core.program.sketch.lines import sketch_lines
from grammars.shorthand import IMPROVISE, VARY

SHIPPED, READERS = Path(__file__).with_name("animators"), Path(__file__).with_name("readers")
FACTS = "animator.json"
"""Beside peft's own files: the base model, and the verbs, gestures and words of the training data."""
CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
FILES = (CONFIG, WEIGHTS, FACTS)


@dataclass(frozen=True)
class Adapter:
    folder: Path
    model: str
    verbs: frozenset[str]
    gestures: frozenset[str]
    words: frozenset[str]
    taught: frozenset[str] = frozenset()
    """The `lesson` of each program that came from a director's own scenes."""
    plays_scenes: bool = False
    """Whether it was trained on names, on denials, and to vary its reading of staged English."""

    @classmethod
    def open(cls, folder: Path) -> "Adapter":
        facts = read_json(folder / FACTS)
        lists = [facts.get(name) for name in ("verbs", "gestures", "words")]
        if not isinstance(facts.get("model"), str) or not all(isinstance(each, str) for each in lists):
            raise BadInput(
                f"{folder} is not an animator made by `director train`: {FACTS} is missing or damaged."
            )
        if lacking := next((name for name in FILES if not (folder / name).is_file()), None):
            raise BadInput(f"{folder} is not a whole animator: it lacks {lacking}.")
        verbs, gestures, words = (frozenset(str(each).split()) for each in lists)
        return cls(
            folder.absolute(),
            facts["model"],
            verbs,
            gestures,
            words,
            frozenset(str(facts.get("taught", "")).split()),
            facts.get("plays_scenes") is True,
        )

    @property
    def digest(self) -> str:
        return hashlib.sha256((self.folder / WEIGHTS).read_bytes()).hexdigest()

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in FILES:
            with replacing(folder / name) as draft:
                shutil.copyfile(self.folder / name, draft)

    def knows(self, sentence: Sentence) -> bool:
        """Whether it was trained on every verb and gesture, and on names and denials if there are any."""
        gestures = {step.args["name"] for step in sentence.steps if step.verb == "gesture"}
        is_known = {step.verb for step in sentence.steps} <= self.verbs and gestures <= self.gestures
        return is_known and (self.plays_scenes or not (sentence.needs_a_world or sentence.doubts.denied))

    def reads(self, english: str) -> bool:
        """Whether it was trained on every word, and on this way of putting them together."""
        return self.words.issuperset(words_of(english)) and is_taught(english, self.plays_scenes)


def lesson(english: str, sketch: str) -> str:
    return hashlib.sha256(ascii((english, sketch)).encode()).hexdigest()[:16]


def facts_of(model: str, examples: Iterable[tuple[str, str]], own: Iterable[tuple[str, str]] = ()) -> str:
    """The text of `FACTS`, from pairs of English and its sketch."""
    verbs, gestures, words = set[str](), set[str](), Counter[str]()
    plays_scenes = False
    for english, sketch in examples:
        lines = sketch_lines(sketch)
        plays_scenes |= english.startswith((VARY, IMPROVISE))
        verbs.update(line.verb for line in lines)
        gestures.update(line.options["name"] for line in lines if line.verb == "gesture")
        words.update(words_of(english))
    # A word seen once is most likely a typo.
    known = {"verbs": verbs, "gestures": gestures, "words": {word for word in words if words[word] > 1}}
    known["taught"] = {lesson(*each) for each in own}
    lists = {name: " ".join(sorted(each)) for name, each in known.items()}
    return json.dumps({"model": model, "plays_scenes": plays_scenes, **lists}, indent=1)


def words_of(english: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", english.lower())


def installed_folder(model: str) -> Path:
    """Where `director train --use` puts a model's animator."""
    name = hashlib.sha256(model.encode(errors="replace")).hexdigest()[:16]
    return data_dir("animators", name)


def is_turned_off() -> bool:
    """`DIRECTOR_ANIMATOR=none` leaves every program to the planner."""
    return os.environ.get("DIRECTOR_ANIMATOR") == "none"


def find_adapter(model: str) -> Adapter | None:
    """The installed one for this model, or else the shipped one."""
    folders = (
        each for each in (installed_folder(model), *sorted(SHIPPED.glob("*"))) if (each / FACTS).exists()
    )
    return next((each for each in map(Adapter.open, folders) if each.model == model), None)


def reader_folder(model: str) -> Path | None:
    """Of the adapter with which this model reads scripts, if one ships."""
    configs = sorted(READERS.glob(f"*/{CONFIG}"))
    return next(
        (each.parent for each in configs if read_json(each)["base_model_name_or_path"] == model), None
    )


def adapter_in_use(profile: Profile) -> Adapter | None:
    """The one that `DIRECTOR_ANIMATOR` names, or else the speaker's own, or else the profile's animator's."""
    if is_turned_off():
        return None
    models = (profile.speaker, profile.animator)
    try:
        if not (named := os.environ.get("DIRECTOR_ANIMATOR")):
            return next(filter(None, map(find_adapter, models)), None)
        if (adapter := Adapter.open(Path(named))).model not in models:
            raise BadInput(f"{named} was trained on {adapter.model}, and this is {profile.speaker}.")
    except BadInput as error:
        raise BadInput(f"{error} Set DIRECTOR_ANIMATOR=none to go on without an animator.") from error
    return adapter
