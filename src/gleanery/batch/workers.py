"""Where chunks run: in processes on this machine, or on a Dask cluster."""

import gc
import logging
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any, Protocol

from gleanery.errors import SettingsError, missing_extra
from gleanery.progress import log, log_to_stderr

CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # to wait for a cluster's first worker


class WorkerLostError(Exception):
    """The worker died, or its watchdog ended it."""


class Workers(Protocol):
    count: int

    def call(self, function: Callable[..., bytes], *arguments: object) -> bytes:
        """From any thread. It waits for a free worker, and for its result."""
        ...

    def close(self) -> None: ...


class Processes:
    """A pipe to each. In a `ProcessPoolExecutor`, one process that dies takes the calls of all others with it."""

    def __init__(self, count: int) -> None:
        self.count, self._started, self._is_closed = count, list[BaseProcess](), False
        self._idle: queue.LifoQueue[Any] = queue.LifoQueue()  # so a process starts only if all others are busy
        for _ in range(count):
            self._idle.put(None)

    def call(self, function: Callable[..., bytes], *arguments: object) -> bytes:
        pipe = self._idle.get()
        try:
            pipe = pipe if pipe and not self._is_closed else self._start()
            try:
                pipe.send((function, arguments))
                outcome: bytes | Exception = pipe.recv()
            except (EOFError, OSError):
                pipe = None
                raise WorkerLostError from None
        finally:
            self._idle.put(pipe)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        self._is_closed = True
        for process in self._started:
            process.kill()
            process.join()

    def _start(self) -> Any:
        if self._is_closed:
            raise CancelledError
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        is_talking = bool(log.handlers) and log.isEnabledFor(logging.INFO)
        with theirs:
            (process := context.Process(target=_serve, args=(theirs, is_talking, self.count > 1), daemon=True)).start()
        self._started.append(process)
        return ours


def _serve(pipe: Any, is_talking: bool, has_siblings: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's business
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    gc.set_threshold(100_000)  # a chunk makes many small objects and few cycles
    if has_siblings:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if is_talking:
        log_to_stderr()
    with suppress(EOFError, OSError):
        while True:
            function, arguments = pipe.recv()
            try:
                outcome = function(*arguments)
            except Exception as error:
                outcome = error
            pipe.send(outcome)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Cluster:
    """Dask itself sends a chunk elsewhere when a worker dies, and gives up on one that has killed several."""

    def __init__(self, address: str) -> None:
        import asyncio

        try:
            import distributed
        except ImportError:
            raise SettingsError(f"a scheduler {missing_extra('cluster')}") from None
        self._address, self._killed = address, distributed.KilledWorker

        async def knock() -> None:
            secured = distributed.Security().get_connection_args("client")
            await (await distributed.comm.core.connect(address, CONNECT_SECONDS, **secured)).close()

        try:
            # A client that fails to connect holds up the exit, and prints a traceback. A notebook has its own loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, knock()).result()
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise SettingsError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError:
            self.close()
            raise SettingsError(f"the scheduler at {address} has no workers") from None
        self._executor: Executor = self._client.get_executor(pure=False)
        self.count = len(self._client.nthreads())

    def call(self, function: Callable[..., bytes], *arguments: object) -> bytes:
        try:
            return self._executor.submit(function, *arguments).result()
        except self._killed:
            raise WorkerLostError from None
        except Exception:
            if self._client.status == "running" and self._client.scheduler is not None:
                raise
            raise SettingsError(f"the scheduler at {self._address} is gone; run again to resume") from None

    def close(self) -> None:
        self._client.close()
