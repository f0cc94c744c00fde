"""Plays a .glb with three.js in headless Chromium, which can reach nothing but a server of the test's own."""

import json
import os
import queue
import signal
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from tests.render.export.npm import installed, program

VERSION = "0.180.0"
PATIENCE_S = 300
OPTIONS = (
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # As root it starts in no other way.
    *["--no-sandbox"] * (os.geteuid() == 0),
)


def played(file, folder, times, nodes, size=(96, 54)):
    """What `player.html` reports for each time: where those nodes are, and the picture."""
    browser, site, answers = program("chromium"), folder / "site", queue.Queue()
    site.mkdir()
    page = Path(__file__).with_name("player.html")
    for name, target in {"three": installed("three", VERSION), "scene.glb": file, "index.html": page}.items():
        (site / name).symlink_to(target)

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        asked = quote(json.dumps({"times": times, "nodes": nodes, "size": size}))
        page = f"http://127.0.0.1:{server.server_port}/#{asked}"
        command = [browser, *OPTIONS, f"--user-data-dir={folder / 'profile'}", page]
        with subprocess.Popen(command, start_new_session=True) as process:
            try:
                return answers.get(timeout=PATIENCE_S)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
                server.shutdown()
