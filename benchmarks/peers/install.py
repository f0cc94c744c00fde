"""Builds llama.cpp for this processor, and writes a profile's weights for it. All goes into the cache.

    python -m benchmarks.peers.install [--profile large]

It needs a C++ compiler. Ready-made builds are no fair peer: they can be several times slower.
"""

import argparse
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from core.base.files import cache_dir
from core.models.client import Models
from core.models.weights.profiles import LARGE, PROFILES

VERSION = "0.3.38"
CMAKE_ARGS = "-DGGML_NATIVE=ON -DLLAVA_BUILD=OFF -DLLAMA_BUILD_COMMON=OFF -DLLAMA_BUILD_TOOLS=OFF"


def package_folder() -> Path:
    return cache_dir("benchmarks") / f"llama-cpp-python-{VERSION}"


def is_built() -> bool:
    return (package_folder() / "llama_cpp").is_dir()


def build() -> None:
    """What the package depends on, director has too. Pip's cache may hold another processor's build."""
    options = "--no-deps --no-cache-dir --no-binary llama-cpp-python --target"
    command = [sys.executable, "-m", "pip", "install", *options.split(), package_folder()]
    environment = {**os.environ, "CMAKE_ARGS": CMAKE_ARGS}
    if subprocess.run([*command, f"llama-cpp-python=={VERSION}"], env=environment).returncode:
        raise SystemExit("llama-cpp-python could not be built. Pip's reason is above.")


def main() -> None:
    from benchmarks.peers.to_gguf import gguf_of, gguf_of_lora

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--profile", default=LARGE.name, choices=PROFILES)
    profile = PROFILES[parser.parse_args().profile]
    if not is_built():
        build()
    with closing(Models(profile)) as models:
        models.download()
        print(gguf_of(profile.speaker))
        if adapter := models.adapter:
            print(gguf_of(adapter.model), gguf_of_lora(adapter), sep="\n")


if __name__ == "__main__":
    main()
