"""A writer's own script, as a Fountain screenplay or a play in plain text, read for its cast and lines.

`fountain` and `play` each turn text into `elements`, `lines` turns those into moves, and `read` chooses.
"""

from core.scene.script.lines import Script, ScriptLine
from core.scene.script.read import read_script, read_script_file

__all__ = ["Script", "ScriptLine", "read_script", "read_script_file"]
