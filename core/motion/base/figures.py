"""The figures that `director motions fit` found in captures of real people."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("figures.toml")
FIGURES: Mapping[str, Any] = tomllib.loads(FILE.read_text(encoding="utf-8"))
