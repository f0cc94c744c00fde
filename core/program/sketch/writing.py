"""Converts a sentence's steps to the sketch that an animator should write for that sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from core.program.english.acting import usual_strength
from core.program.planning.sentence import Sentence, Step
from core.program.planning.step_builder import StepBuilder
from core.program.problems import BadProgram
from core.program.sketch.goals import reaching
from core.program.sketch.lines import Line, as_written, sketch_lines, sketch_text
from core.program.sketch.reading import read_sketch
from grammars.shorthand import OPTIONS, PACES

_DIRECTED_LOOK = re.compile(r"looks (?:to the )?(left|right|up|down|ahead|that way)")
_IDLE = (Step("idle", {}, ""),)
_SIGNED_AXES = ((1, "behind", "ahead"), (0, "left", "right"))


def write_sketch(sentence: Sentence, start: StepBuilder | None = None) -> str | None:
    """None if a sketch can't say it: it has too many beats, say, or a pose by controls."""
    if (text := draft_sketch(sentence)) is None:
        return None
    try:
        written = read_sketch(text, start)
    except BadProgram:
        return None
    return text if reaching(written, Sentence(sentence.steps or _IDLE), is_free=False) else None


def draft_sketch(sentence: Sentence) -> str | None:
    """Quicker than `write_sketch`, because it is not read back. So it may leave something out."""
    if any(step.verb not in OPTIONS for step in sentence.steps):
        return None
    text = sketch_text(line for step in sentence.steps or _IDLE for line in _lines(step))
    try:
        sketch_lines(text)
    except BadProgram:
        return None
    return text


def _lines(step: Step) -> Iterator[Line]:
    """Like the English, they round lengths to 10 cm and leave out what goes without saying."""
    known = OPTIONS[step.verb]
    options = {name: value for name, value in step.args.items() if name in known}
    for name in (each for each in options if known[each].kind == "name"):
        options[name] = as_written(options[name]) if isinstance(options[name], str) else None
    if step.seconds and "seconds" in OPTIONS[step.verb]:
        options["seconds"] = round(step.seconds, 1)
    if step.pace != 1 and "pace" in OPTIONS[step.verb]:
        options["pace"] = min(PACES, key=lambda name: abs(PACES[name] - step.pace))
    if directed := _DIRECTED_LOOK.fullmatch(step.english):
        options["toward"] = directed[1].replace("that way", "there")
    elif not isinstance(step.args.get("target", ""), str):
        options |= _named(step.args["target"])
    match step.verb:
        case "walk" | "run" | "step" | "stumble" if "distance" in options:
            options["distance"] = round(options["distance"], 1)
        case "jump" if step.english and "high" not in step.english:
            options["height"] = None
        case "hand" if options.get("side") == "R" and "right" not in step.english:
            options["side"] = None
        case "express":
            for index, (key, amount) in enumerate(step.args["keys"].items()):
                face = {"key": key, "amount": None if amount == usual_strength(key) else amount}
                yield Line("express", {**options, **face}, together=step.together or index > 0)
            return
        case "pose":
            for index, key in enumerate(step.args["keys"]):
                yield Line("pose", options, key.spec, step.together and not index)
            return
    yield Line(step.verb, options, together=step.together)


def _named(target: Sequence[float]) -> dict[str, Any]:
    named = {
        plus if target[axis] > 0 else minus: round(abs(target[axis]), 1)
        for axis, plus, minus in _SIGNED_AXES
        if abs(target[axis]) >= 0.05
    }
    return {**named, "height": round(target[2], 1)} if len(target) == 3 else named
