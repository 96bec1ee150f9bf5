"""Using the machine's cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def in_parallel(
    work: Callable[[_Task], _Result], tasks: Iterable[_Task], most: int | None = None
) -> list[_Result]:
    """Results in the tasks' order, from a thread for each core. Ctrl-C drops the waiting tasks."""
    with ThreadPoolExecutor(min(cores(), most or cores())) as pool:
        return list(pool.map(work, tasks))


def in_order(
    work: Callable[[_Task], _Result], tasks: Iterable[_Task], most: int
) -> Iterator[_Result]:
    """As `in_parallel`, but only a few tasks and results are in memory at a time."""
    threads = min(cores(), most)
    pool, running = ThreadPoolExecutor(threads), deque[Future[_Result]]()
    try:
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def cores() -> int:
    """The cores that this process may run on, which in a container can be few of the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
