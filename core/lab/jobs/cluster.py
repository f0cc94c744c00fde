"""Spreads batches of work over Dask's workers, and keeps each result so that a killed run can go on."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import dask
from distributed import Client, LocalCluster, as_completed
from distributed.comm import CommClosedError
from distributed.scheduler import KilledWorker

from core.base.errors import BadInput, Missing, WorkerDied
from core.base.files import replacing
from core.base.progress import OnProgress, Progress

CONNECT_S = 15
LOOPBACK = "127.0.0.1:0"
Result = TypeVar("Result")


class Cluster:
    def __init__(self, client: Client, on_progress: OnProgress) -> None:
        self._client, self._on_progress = client, on_progress

    def gather(
        self,
        text: str,
        work: Callable[..., list[Any]],
        batches: Sequence[tuple[Any, ...]],
        shared: Any = None,
        folder: Path | None = None,
    ) -> list[Any]:
        """The rows of `work(*batch)` for each batch, in order. They must be JSON.

        What is `shared` is sent once, and is the first argument of each call. Workers need no common disk.
        """
        done = {number: rows for number in range(len(batches)) if (rows := _kept(folder, number)) is not None}
        if len(done) < len(batches):
            self._on_progress(Progress(text, text, len(done) / len(batches)))
            waiting = {number: batch for number, batch in enumerate(batches) if number not in done}
            for number, rows in self.each(work, waiting, shared):
                done[number] = _keep(folder, number, rows)
                self._on_progress(Progress(text, text, len(done) / len(batches)))
        return [row for number in range(len(batches)) for row in done[number]]

    def each(
        self, work: Callable[..., Result], batches: dict[int, tuple[Any, ...]], shared: Any = None
    ) -> Iterator[tuple[int, Result]]:
        """Each batch's number and result, as they come. What a lost worker had begun is begun again."""
        try:
            self._await_a_worker()
            first = [] if shared is None else self._client.scatter([shared], hash=False, broadcast=True)
            numbers = {
                self._client.submit(work, *first, *batch, pure=False, priority=-number): number
                for number, batch in batches.items()
            }
            for future in as_completed(numbers, loop=self._client.loop):
                # Once it is let go, a result is not made again if its worker is lost.
                yield numbers.pop(future), future.result()
        except (CancelledError, CommClosedError, KilledWorker) as error:
            raise WorkerDied("A Dask worker or its scheduler was lost. Run this again to go on.") from error
        except (ImportError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and "deserializ" not in str(error):
                raise
            raise Missing("The Dask scheduler and its workers need this version of director.") from error

    def _await_a_worker(self) -> None:
        if not self._client.nthreads():
            self._on_progress(Progress("cluster", "Waiting for a worker to join the scheduler"))
            self._client.wait_for_workers(1)


@contextmanager
def open_cluster(scheduler: str | None, on_progress: OnProgress) -> Iterator[Cluster]:
    """With no address the one worker is a thread of this process."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if scheduler is None:
            address = stack.enter_context(_in_process())
        elif not (address := scheduler.strip()):
            raise BadInput("--scheduler needs an address, such as tcp://host:8786.")
        try:
            client = stack.enter_context(Client(address, timeout=CONNECT_S, set_as_default=False))
        except ValueError as error:
            raise BadInput(f"{scheduler!r} is not a scheduler's address, such as tcp://host:8786.") from error
        except OSError as error:
            raise Missing(f"No Dask scheduler answers at {scheduler}.") from error
        yield Cluster(client, on_progress)


def _in_process() -> LocalCluster:
    """Dask always starts two web servers. These serve nothing, and only to this machine."""
    with dask.config.set({f"distributed.{each}.http.routes": [] for each in ("scheduler", "worker")}):
        return LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            processes=False,
            dashboard_address=LOOPBACK,
            worker_dashboard_address=LOOPBACK,
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        )


def _kept(folder: Path | None, number: int) -> list[Any] | None:
    try:
        rows = json.loads((folder / f"{number:04}.json").read_bytes()) if folder else None
    except (OSError, ValueError):
        return None
    return rows if isinstance(rows, list) else None


def _keep(folder: Path | None, number: int, rows: list[Any]) -> list[Any]:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / f"{number:04}.json") as draft:
            draft.write_text(json.dumps(rows), encoding="utf-8")
    return rows
