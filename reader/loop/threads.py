"""Keeps BLAS to one thread. Its sums depend on the number of threads, and so would what is learned."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def on_one_thread() -> Iterator[None]:
    with threadpool_limits(1):
        yield
