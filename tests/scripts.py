"""What a script was read as, in plain values that a test can write out."""

from core.scene.breakdown.break_down import break_down
from core.scene.script import read_script
from core.scene.script.elements import Direction
from core.scene.script.script import Said

CAST = "NORA (50s) and DENNIS (40s) wait.\n\nNORA\nWell?\n\nDENNIS\nWell.\n\n"


def items(script):
    """A direction's text, or a speaker with their line and its parentheticals."""
    found = [each for scene in script.scenes for each in scene.items]
    return [
        (each.line.who, each.line.line, *(text for _, text in each.line.asides))
        if isinstance(each, Said)
        else each.text
        for each in found
        if isinstance(each, Said | Direction)
    ]


def broken_down(text, answers=None):
    return break_down(read_script(text, fountain=True), answers)


def readings(text, answers=None):
    """Of directions that come after Nora and Dennis have spoken in a kitchen."""
    return list(broken_down(f"INT. KITCHEN - DAY\n\n{CAST}{text}", answers).readings)[1:]
