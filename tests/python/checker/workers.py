"""Spreads work over forks of this process."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator


def map_in_order(function: Callable, items: Iterable, jobs: int) -> Iterator:
    if jobs == 1:
        yield from map(function, items)
    else:
        with multiprocessing.get_context("fork").Pool(jobs) as pool:
            yield from pool.imap(function, items)
