"""Khronos's glTF validator, installed from npm into the cache the first time that it is needed."""

import json
import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from core.files import cache_dir

VERSION = "2.0.0-dev.3.10"
SCRIPT = """
const [folder, file] = process.argv.slice(1);
require(folder).validateBytes(new Uint8Array(require("fs").readFileSync(file)), {maxIssues: 50})
  .then(report => console.log(JSON.stringify(report.issues.messages)));
"""
ERROR, WARNING = 0, 1


def complaints(file):
    """The validator's errors and warnings."""
    if not shutil.which("npm"):
        assert not os.environ.get("CI"), "CI must have npm, for Khronos's validator"
        pytest.skip("Khronos's validator needs npm, which is not installed")
    folder = cache_dir("gltf-validator", VERSION)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            options = "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", folder
            subprocess.run(["npm", "install", *options, f"gltf-validator@{VERSION}"], check=True)
            (folder / "installed").touch()
    command = ["node", "-e", SCRIPT, folder / "node_modules" / "gltf-validator", file]
    messages = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [each for each in messages if each["severity"] in (ERROR, WARNING)]
