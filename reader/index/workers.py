"""Where tasks run: in this process, in local processes, or on a Dask cluster. Tasks may safely run twice."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import loky

from ontology.errors import InputError, missing_extra
from reader.corpus.files import CorpusFile

Progress = Callable[[str, int, int], None]
Item = TypeVar("Item")
Result = TypeVar("Result")
Shared = TypeVar("Shared")

ATTEMPTS = 3
_SCHEDULER_SECONDS, _FIRST_WORKER_SECONDS = 10, 60  # how long to wait for each
_PARENT_CHECK_SECONDS = 0.1
# Below this many bytes of files, starting processes takes longer than the work.
_SMALL_CORPUS_BYTES = 2**22
_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    # Reuse freed memory: getting it anew from the kernel for each array costs a fifth of the time.
    "MALLOC_MMAP_THRESHOLD_": str(2**30),
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:10000,thp:always",
    # Otherwise loky takes that for a leak, and restarts the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}


class Workers:
    """Without `executor`, tasks run in this process. It is called again when a worker has died.

    `count` tasks can run at once, and `share` sends the workers something that many tasks need.
    """

    def __init__(
        self,
        progress: Progress | None,
        executor: Callable[[], Executor] | None = None,
        count: int = 1,
        share: Callable[[Any], Any] = lambda shared: shared,
    ) -> None:
        self._count, self._share = count, share
        self._progress = progress or (lambda stage, done, total: None)
        self._start = executor
        self._executor: Executor | None = None

    def map(self, stage: str, task: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        waiting = dict(enumerate(items))
        total, results = len(waiting), {}
        for _ in range(ATTEMPTS):
            try:
                for number, result in self._run(task, dict(waiting), stage, total):
                    results[number] = result
                    del waiting[number]
                    self._progress(stage, len(results), total)
                return [results[number] for number in range(total)]
            except BrokenExecutor:
                self._executor = None
        raise OSError(
            f"A worker died {ATTEMPTS} times while {stage.lower()}, most likely for want of memory. "
            "Run the same command with fewer --workers; it carries on where this stopped."
        )

    def stream(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """In order, with only a few items and results in memory at a time."""
        if self._start is None:
            yield from (task(shared, item) for item in items)
            return
        shared, unread, waiting = self._share(shared), iter(items), deque[Item]()
        for _ in range(ATTEMPTS):
            self._executor = executor = self._start()
            with suppress(BrokenExecutor):
                futures = deque(executor.submit(task, shared, item) for item in waiting)
                while True:
                    for item in islice(unread, 2 * self._count - len(waiting)):
                        waiting.append(item)
                        futures.append(executor.submit(task, shared, item))
                    if not waiting:
                        return
                    yield futures.popleft().result()
                    waiting.popleft()
        raise OSError(
            f"A worker died {ATTEMPTS} times, most likely for want of memory. Give fewer --workers."
        )

    def _run(
        self, task: Callable[[Item], Result], items: dict[int, Item], stage: str, total: int
    ) -> Iterator[tuple[int, Result]]:
        if not items:
            return
        self._progress(stage, total - len(items), total)
        if self._start is None:
            yield from ((number, task(item)) for number, item in items.items())
            return
        self._executor = self._executor or self._start()
        futures = {self._executor.submit(task, item): number for number, item in items.items()}
        yield from ((futures[future], future.result()) for future in as_completed(futures))

    def close(self) -> None:
        if isinstance(self._executor, loky.ProcessPoolExecutor):
            self._executor.shutdown(kill_workers=True)


def processes_for(files: list[CorpusFile], wanted: int | None) -> int:
    """How many worker processes to start. With 0, the work is done in this one."""
    if wanted is None:
        return loky.cpu_count() if sum(file.size for file in files) > _SMALL_CORPUS_BYTES else 0
    if wanted < 1:
        raise InputError(f"--workers must be 1 or more, not {wanted}.")
    return wanted


@contextmanager
def start_workers(processes: int, scheduler: str | None, progress: Progress | None) -> Iterator[Workers]:
    """With no processes and no scheduler, tasks run in this process."""
    if scheduler:
        with _cluster(scheduler) as client:
            executor, threads = client.get_executor(pure=False), sum(client.nthreads().values())
            yield Workers(progress, lambda: executor, threads, partial(_shared_by, client))
        return
    workers = Workers(progress, (lambda: _local_pool(processes)) if processes else None, processes)
    try:
        yield workers
    finally:
        workers.close()


def _shared_by(client: Any, shared: Any) -> Any:
    """A task's result is made again if its worker dies. Scattered data would be lost."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(lambda: shared, pure=False)


def _local_pool(processes: int) -> Executor:
    # Unlike multiprocessing's, loky's processes do not run the user's script again.
    return loky.ProcessPoolExecutor(
        processes, initializer=_follow, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_PARENT_CHECK_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(scheduler: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise missing_extra("cluster", "--scheduler") from error
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler, timeout=_SCHEDULER_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler with workers answers at {scheduler} ({error}). "
                "Start `dask scheduler` and `dask worker ADDRESS`, and give the scheduler's address."
            ) from error
        try:
            yield client
        except KilledWorker as error:
            raise OSError(
                f"One task killed several workers. Give each 2 GB, and run again. ({error})"
            ) from error
