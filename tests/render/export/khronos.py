"""Khronos's glTF validator, installed from npm into the cache the first time that it is needed."""

import json
import subprocess

from tests.render.export.npm import installed

VERSION = "2.0.0-dev.3.10"
SCRIPT = """
const [folder, file] = process.argv.slice(1);
require(folder).validateBytes(new Uint8Array(require("fs").readFileSync(file)), {maxIssues: 50})
  .then(report => console.log(JSON.stringify(report.issues.messages)));
"""
ERROR, WARNING = 0, 1


def complaints(file):
    """The validator's errors and warnings."""
    command = ["node", "-e", SCRIPT, installed("gltf-validator", VERSION), file]
    messages = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [each for each in messages if each["severity"] in (ERROR, WARNING)]
