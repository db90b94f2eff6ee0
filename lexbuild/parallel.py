"""Spread work over the cores, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count
from threadpoolctl import threadpool_limits

from lexbuild.errors import LexbuildError

Task = TypeVar("Task")
Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_TASKS_AHEAD_PER_WORKER = 3
# Workers whose parent was killed must not stay for ever.
_IDLE_SECONDS = 60


def batched(items: Iterable[Task], size: int) -> Iterator[list[Task]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def map_in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task], parallel: bool
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result. Workers take seconds to start: small jobs are better without."""
    workers = cpu_count() if parallel else 1
    if workers == 1:
        for task in tasks:
            # As in a worker: the number of threads changes how matrix products round.
            with threadpool_limits(1):
                result = work(task)
            yield task, result
        return
    pool = ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, env=_ONE_THREAD)
    running: deque[tuple[Task, Future[Result]]] = deque()
    try:
        for task in tasks:
            running.append((task, pool.submit(work, task)))
            if len(running) >= workers * _TASKS_AHEAD_PER_WORKER:
                oldest, future = running.popleft()
                yield oldest, future.result()
        for task, future in running:
            yield task, future.result()
    except BrokenProcessPool:
        raise LexbuildError(
            "A worker process died, perhaps for lack of memory. "
            "Set LOKY_MAX_CPU_COUNT to use fewer workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)
