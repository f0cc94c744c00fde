"""A slow tool of the MCP server returns a job."""

import json
import threading
import time
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client

from core.base.errors import BadInput
from core.base.progress import Progress
from director.commands.assistant import jobs, motion_tools
from director.commands.assistant.server import build_server
from director.commands.assistant.workspace import Workspace, report_event


class Search:
    """Stands in for the work of the tool `motions`, and lasts until it is let go."""

    def __init__(self):
        self.began, self.let_go, self.ended = threading.Event(), threading.Event(), threading.Event()

    def __call__(self, words):
        try:
            deadline = time.monotonic() + 60
            while not self.let_go.wait(0.01) and time.monotonic() < deadline:
                report_event(Progress("motion", "Searching"))
                self.began.set()
            if words:
                raise BadInput(f"No {words}.")
            return []
        finally:
            self.ended.set()


@pytest.fixture
def search(monkeypatch):
    monkeypatch.setattr(motion_tools, "search", search := Search())
    return search


@asynccontextmanager
async def served(folder, patience=0.05):
    with Workspace(folder, "tiny", None) as workspace:
        async with Client(build_server(workspace, patience)) as client:

            async def call(tool, **arguments):
                """The JSON of a result, or the text of an error."""
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else json.loads(result.content[0].text)

            yield call


async def outcome(call, answer):
    while isinstance(answer, dict) and answer.get("status") in ("running", "stopping"):
        answer = await call("poll_job", job=answer["job"])
    return answer


async def happens(event):
    return await anyio.to_thread.run_sync(event.wait, 20)


def test_a_request_is_answered_well_within_a_minute():
    assert jobs.PATIENCE_S <= 50


async def test_a_slow_tool_returns_a_job_that_gives_its_result(tmp_path, search):
    async with served(tmp_path) as call:
        job = await call("motions")
        assert (job["tool"], job["status"]) == ("motions", "running") and await happens(search.began)
        polled = await call("poll_job", job=job["job"])
        assert (polled["job"], polled["progress"]) == (job["job"], "Searching")
        assert "verbs" in await outcome(call, await call("language"))
        search.let_go.set()
        assert await outcome(call, job) == await outcome(call, job) == {"motions": [], "warnings": []}
        assert "no job 'other'" in await call("poll_job", job="other")


async def test_a_job_gives_its_tools_error(tmp_path, search):
    async with served(tmp_path) as call:
        job = await call("motions", words="waltz")
        search.let_go.set()
        assert "No waltz." in await outcome(call, job)


async def test_a_job_can_be_stopped(tmp_path, search):
    async with served(tmp_path) as call:
        job = await call("motions")
        assert await happens(search.began)
        stopped = await outcome(call, await call("stop_job", job=job["job"]))
        assert stopped["status"] == "stopped" and search.ended.is_set()


async def test_a_job_ends_with_the_server(tmp_path, search):
    with anyio.fail_after(20):
        async with served(tmp_path) as call:
            assert "job" in await call("motions") and await happens(search.began)
    assert await happens(search.ended)


async def test_a_cancelled_request_stops_its_tool(tmp_path, search):
    async with served(tmp_path, patience=60) as call:
        async with anyio.create_task_group() as requests:
            requests.start_soon(call, "motions")
            assert await happens(search.began)
            requests.cancel_scope.cancel()
        assert await happens(search.ended)
