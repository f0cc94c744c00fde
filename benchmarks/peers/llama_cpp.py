"""A move made by llama.cpp's server, at Q8_0 with its prompt cache on."""

import json
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from benchmarks.peers.to_gbnf import to_gbnf
from benchmarks.peers.to_gguf import write_gguf, write_lora
from benchmarks.peers.work import Work, timed
from core.base.files import cache_dir, replacing
from core.models.speaker.speaker import DRAFTS, MIN_P, TEMPERATURE
from core.models.weights.adapters import Adapter
from core.models.weights.hub import model_folder

SAMPLED = {"temperature": TEMPERATURE, "min_p": MIN_P, "samplers": ["min_p", "temperature"], "seed": 1}
SPARE_SLOT = DRAFTS
"""Short prompts go here, and leave the scene's in its own."""


class Peer:
    def __init__(self, adapter: Adapter) -> None:
        model, lora = (
            cache_dir("benchmarks") / name for name in (f"{Path(adapter.model).name}.gguf", "lora.gguf")
        )
        if not model.exists():
            with replacing(model) as draft:
                write_gguf(model_folder(adapter.model), draft)
        write_lora(adapter.folder, model_folder(adapter.model), lora)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self._url, self._opener = f"http://127.0.0.1:{port}", build_opener(ProxyHandler({}))
        options = f"--port {port} -t {psutil.cpu_count(logical=False)} -c 4096 -np {DRAFTS + 1} --kv-unified"
        options += " -dev none"  # Its own kernels are no slower than MKL's.
        options += " --no-cache-idle-slots"  # Or the scene's slot is cleared whenever another works.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        command = [shutil.which("llama-server"), "-m", model, "--lora", lora, *options.split()]
        self.process = subprocess.Popen(command, stdout=self._log, stderr=self._log)
        while not self._is_up():
            if self.process.poll() is not None:
                self._log.seek(0)
                raise SystemExit(self._log.read().decode()[-2000:])
            time.sleep(0.2)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def move(self, work: Work) -> tuple[dict[str, float], str]:
        """Each stage's seconds, and the sketch."""
        line, actions, sketch = map(to_gbnf, (work.line_grammar, work.actions_grammar, work.sketch_grammar))
        began, words, written = time.perf_counter(), [], []
        drafts = self._complete(work.line_prompt, 80, grammar=line, n_cmpl=DRAFTS, id_slot=0, **SAMPLED)
        seconds = timed(
            line=lambda: words.extend(time.perf_counter() for text in drafts if text.strip()),
            actions=lambda: list(self._complete(work.actions_prompt, 40, grammar=actions, **SAMPLED)),
            mood=lambda: list(self._complete(work.mood_prompt, 1, n_probs=50)),
            program=lambda: written.extend(
                self._complete(work.sketch_prompt, 200, 1, grammar=sketch, temperature=0)
            ),
        )
        return {**seconds, "first word": words[0] - began}, "".join(written)

    def _complete(self, prompt: str, most: int, lora: int = 0, **options: Any) -> Iterator[str]:
        body = {
            "prompt": prompt,
            "n_predict": most,
            "lora": [{"id": 0, "scale": lora}],
            "id_slot": SPARE_SLOT,
        }
        content = json.dumps({**body, "stream": True, "cache_prompt": True, **options}).encode()
        with self._opener.open(Request(f"{self._url}/completion", content)) as events:
            yield from (json.loads(row[5:])["content"] for row in events if row.startswith(b"data: {"))

    def _is_up(self) -> bool:
        try:
            with self._opener.open(f"{self._url}/health"):
                return True
        except OSError:
            return False
