"""Worker processes whose time and memory are limited from outside, so that a task stuck in C can still be stopped.

The limit is on CPU time, so a busy machine does not trip it. The clock only catches a worker that has stopped running.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Self, TypeVar

import psutil

from verify import limits
from verify.errors import BadInput
from verify.running.signals import uninterrupted

POLL_SECONDS = 0.1
MIN_CPU_SHARE = 0.01  # a worker with less, for the whole length of its time limit, has stopped running
T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    """Why a task gave no result."""

    reason: str  # completes "it …"
    seconds: float = 0.0


@dataclass(frozen=True)
class _Task:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float
    then: Callable[[Any], None]


def allow(seconds: float) -> None:
    """In a worker: the operating system ends this process after so much more CPU time."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


def _serve(connection: Connection, shared: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
    # The threads of numerical libraries would spend the time limit on waiting for each other.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    # Terms live for ever, and looking for garbage among them at the usual rate takes a quarter of the time.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            function, arguments, seconds = connection.recv()
            allow(seconds)
            try:
                connection.send(function(shared, *arguments))
            except BadInput as error:
                connection.send(error)
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
                connection.send(Failure(f"crashed with {type(error).__name__}: {str(error)[:500]} ({place})"))
            allow(0)


class _Worker:
    def __init__(self, shared: object) -> None:
        # Forking hands over what cannot be pickled, such as a user's checks, and repeats no import.
        context = multiprocessing.get_context("fork")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, shared), daemon=True)
        self.process.start()
        theirs.close()
        self.bytes_at_start = self.usage(os.getpid())[1]
        self.grown = 0
        self.cpu = 0.0

    @staticmethod
    def usage(pid: int | None) -> tuple[float, int]:
        """CPU seconds and resident bytes."""
        try:
            process = psutil.Process(pid)
            return sum(process.cpu_times()[:2]), process.memory_info().rss
        except psutil.Error:
            return 0.0, 0

    def start(self, task: _Task) -> None:
        self.task, self.stalled = task, 0.0
        self.cpu_at_start = self.cpu_at_progress = self.cpu
        with suppress(OSError):  # a worker that has died is noticed when its result is read
            self.connection.send((task.function, task.arguments, task.seconds))

    def past_limit(self, waited: float) -> Failure | None:
        cpu, resident = self.usage(self.process.pid)
        self.cpu, self.grown = max(cpu, self.cpu), resident - self.bytes_at_start
        self.stalled += waited
        if self.cpu - self.cpu_at_progress >= MIN_CPU_SHARE * self.task.seconds:
            self.cpu_at_progress, self.stalled = self.cpu, 0.0
        if self.grown > limits.MAX_WORKER_BYTES:
            return self.failure(f"passed the memory limit of {limits.MAX_WORKER_BYTES / 1e9:g} GB")
        return self.failure("hung, and was stopped") if self.stalled > self.task.seconds else None

    def result(self) -> Any:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            self.stop()
        code = self.process.exitcode or 0
        if code == -signal.SIGPROF:
            return self.failure("ran past its time limit, and was stopped")
        return self.failure(f"lost its process to signal {-code}" if code < 0 else f"ended its process ({code})")

    def failure(self, reason: str) -> Failure:
        return Failure(reason, self.cpu - self.cpu_at_start)

    def stop(self) -> None:
        with suppress(psutil.Error):
            for solver in psutil.Process(self.process.pid).children(recursive=True) if self.process.is_alive() else ():
                solver.kill()
        self.process.kill()
        self.process.join()
        self.connection.close()


class Pool:
    """Each task is `function(shared, *arguments)`. Its result, or a `Failure`, is handed to `then` in this process."""

    def __init__(self, shared: object, jobs: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.shared, self.jobs = shared, jobs or cores
        self.queue: deque[_Task] = deque()
        self.idle: list[_Worker] = []
        self.busy: dict[Connection, _Worker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with uninterrupted():
            for worker in (*self.idle, *self.busy.values()):
                worker.stop()

    def submit(
        self,
        function: Callable[..., T],
        *arguments: Any,
        seconds: float,
        then: Callable[[T | Failure], None],
        first: bool = False,
    ) -> None:
        (self.queue.appendleft if first else self.queue.append)(_Task(function, arguments, seconds, then))

    def drain(self, tick: Callable[[], None] = lambda: None) -> None:
        """Run until no task is left, those that `then` submits included. A task's `BadInput` is raised here."""
        polled = time.monotonic()
        while self.queue or self.busy:
            self._dispatch()
            ready = wait(list(self.busy), POLL_SECONDS)
            for worker in [worker for connection, worker in self.busy.items() if connection in ready]:
                self._finish(worker, worker.result())
            if (waited := time.monotonic() - polled) >= POLL_SECONDS:
                polled += waited
                for worker in list(self.busy.values()):
                    # A long gap means that this process was suspended too.
                    if failure := worker.past_limit(min(waited, 5 * POLL_SECONDS)):
                        worker.stop()
                        self._finish(worker, failure)
                tick()

    def _dispatch(self) -> None:
        while self.queue and len(self.busy) < self.jobs:
            with uninterrupted():
                worker = self.idle.pop() if self.idle else _Worker(self.shared)
                # Terms are never freed, so a worker that has grown is replaced before a task pays for that.
                if worker.grown > limits.MAX_WORKER_BYTES / 2 or not worker.process.is_alive():
                    worker.stop()
                    worker = _Worker(self.shared)
                self.busy[worker.connection] = worker
            worker.start(self.queue.popleft())

    def _finish(self, worker: _Worker, result: Any) -> None:
        self.idle.append(worker)
        del self.busy[worker.connection]
        if isinstance(result, BadInput):
            raise result
        worker.task.then(result)


def isolated(function: Callable[[], T], *, seconds: float) -> T | Failure:
    """One call, in a process of its own."""
    results: list[T | Failure] = []
    with Pool(function, 1) as pool:
        pool.submit(_call, seconds=seconds, then=results.append)
        pool.drain()
    return results[0]


def _call(function: Callable[[], Any]) -> Any:
    return function()
