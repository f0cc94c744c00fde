"""A writer's own script, as Fountain, Final Draft or a play in plain text, read for its scenes and lines.

`fountain`, `fdx` and `play` each turn text into `elements`, `script` groups those, and `read` chooses.
"""

from core.scene.script.lines import ScriptLine
from core.scene.script.read import read_script, read_script_file
from core.scene.script.script import Script

__all__ = ["Script", "ScriptLine", "read_script", "read_script_file"]
