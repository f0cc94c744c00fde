"""Programs that the tests need, and npm's packages, installed into the cache when they are first needed."""

import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from core.base.files import cache_dir


def program(name):
    if not shutil.which(name):
        assert not os.environ.get("CI"), f"CI must have {name}"
        pytest.skip(f"{name} is not installed")
    return name


def installed(package, version):
    """The package's folder."""
    npm, folder = program("npm"), cache_dir(package, version)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            options = "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", folder
            subprocess.run([npm, "install", *options, f"{package}@{version}"], check=True)
            (folder / "installed").touch()
    return folder / "node_modules" / package
