"""Runs each tool as a job that can outlive its request, since many clients give up after 60 seconds."""

import secrets
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any

import anyio
from anyio import from_thread, to_thread
from anyio.abc import TaskGroup
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from core.base.errors import Cancel, Cancelled

PATIENCE_S = 45.0
"""The longest that a request waits for its job."""
KEPT = 100
"""This many finished jobs can still be polled."""
THREADS = 32


class ToolJob:
    """One call of a tool. But for `report` and `cancel`, it is for the event loop alone."""

    def __init__(self, tool: str) -> None:
        self.id, self.tool, self.began = secrets.token_hex(4), tool, time.monotonic()
        self.cancel, self.done = threading.Event(), anyio.Event()
        self._progress = "Started"
        self._listeners: dict[object, Context] = {}
        self._steps = count(1)
        self._result: Any = None
        self._error: Exception | None = None

    async def run(self, work: Callable[[], Any], threads: anyio.CapacityLimiter) -> None:
        _current.set(self)
        try:
            self._result = await to_thread.run_sync(work, limiter=threads)
        except Cancelled:
            self._result = {"job": self.id, "tool": self.tool, "status": "stopped"}
        except Exception as error:  # It is raised again for whoever asks for the outcome.
            self._error = error
        finally:
            self.done.set()

    def report(self, text: str) -> None:
        """From the tool's thread: tell the requests that are waiting, and keep it for the next poll."""
        self._progress, step = text, next(self._steps)
        for context in list(self._listeners.values()):
            from_thread.run(context.report_progress, step, None, text)

    async def wait(self, context: Context, seconds: float) -> None:
        self._listeners[key := object()] = context
        try:
            with anyio.move_on_after(seconds):
                await self.done.wait()
        finally:
            del self._listeners[key]

    def outcome(self) -> Any:
        """The tool's own result or error, or while it runs, where it stands."""
        if not self.done.is_set():
            return {
                "job": self.id,
                "tool": self.tool,
                "status": "stopping" if self.cancel.is_set() else "running",
                "seconds": round(time.monotonic() - self.began),
                "progress": self._progress,
                "next": "Call `poll_job` with this job for the result. Do not call the tool again.",
            }
        if self._error:
            raise self._error
        return self._result


_current: ContextVar[ToolJob | None] = ContextVar("job", default=None)


def current_cancel() -> Cancel:
    """What stops the job that this thread is running, if it is running one."""
    return job.cancel if (job := _current.get()) else None


def report_progress(text: str) -> None:
    """Say how far the job that this thread is running has come."""
    if job := _current.get():
        job.report(text)


class Jobs:
    """The jobs of one server. They are stopped when it ends."""

    _tasks: TaskGroup
    _threads: anyio.CapacityLimiter

    def __init__(self, patience: float = PATIENCE_S) -> None:
        self._patience = patience
        self._running: set[ToolJob] = set()
        self._handed_out: dict[str, ToolJob] = {}

    @asynccontextmanager
    async def lifespan(self, _server: object) -> AsyncIterator[None]:
        # Threads of their own: jobs that wait their turn must not take the one that reads stdin.
        self._threads = anyio.CapacityLimiter(THREADS)
        async with anyio.create_task_group() as self._tasks:
            try:
                yield
            finally:
                for job in self._running:
                    job.cancel.set()

    async def call(self, tool: str, work: Callable[[], Any], context: Context) -> Any:
        """The result of `work` if it comes in time, and else a job. Cancelling the request stops the work."""
        self._running.add(job := ToolJob(tool))
        self._tasks.start_soon(self._run, job, work)
        try:
            await job.wait(context, self._patience)
        except anyio.get_cancelled_exc_class():
            job.cancel.set()
            raise
        if not job.done.is_set():
            self._handed_out[job.id] = job
            for old in [each for each in self._handed_out.values() if each.done.is_set()][:-KEPT]:
                del self._handed_out[old.id]
        return job.outcome()

    async def poll_job(self, job: str, context: Context) -> Any:
        """Wait for a `job` that a slow tool returned. Gives the tool's result, or the job again."""
        found = self._find(job)
        await found.wait(context, self._patience)
        return found.outcome()

    async def stop_job(self, job: str, context: Context) -> Any:
        """Stop a `job` at its next step. What it has saved stays. If it finishes first, gives its result."""
        found = self._find(job)
        found.cancel.set()
        await found.wait(context, self._patience)
        return found.outcome()

    async def _run(self, job: ToolJob, work: Callable[[], Any]) -> None:
        await job.run(work, self._threads)
        self._running.remove(job)

    def _find(self, job: str) -> ToolJob:
        if job not in self._handed_out:
            raise ToolError(
                f"There is no job {job[:60]!r}. The server keeps its last {KEPT} jobs, until it ends."
            )
        return self._handed_out[job]
