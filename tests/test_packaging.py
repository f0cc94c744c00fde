import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parent.parent
PACKAGES = ("director", "render", "core", "grammars")


def test_the_wheel_holds_every_file_of_the_packages(tmp_path):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        assert files - set(wheel.namelist()) == set()


def test_make_and_the_package_take_only_pythons_that_every_dependency_takes():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    taken = [minor for minor in range(8, 30) if f"3.{minor}.9" in SpecifierSet(project["requires-python"])]
    assert f"(3, {taken[0]}) <= sys.version_info < (3, {taken[-1] + 1})" in (ROOT / "Makefile").read_text()
    for each in map(Requirement, project["dependencies"]):
        if not each.marker:
            allowed = SpecifierSet(metadata(each.name).get("Requires-Python", ""))
            assert all(f"3.{minor}.9" in allowed for minor in taken if minor >= sys.version_info.minor), (
                each.name
            )
