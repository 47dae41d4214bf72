"""Times the installed package beside NumPy, and a census on one Dask worker beside two.

Each job is run in turn with its rivals, several times, and the medians are compared.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from distributed import Client, LocalCluster
from numpy.typing import NDArray

import torus_life as tl

Boards: TypeAlias = NDArray[np.int8]

SOUPS = 100_000


def with_eight_rolls(boards: Boards, generations: int) -> Boards:
    """The usual way."""
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    for _ in range(generations):
        neighbours = sum(np.roll(boards, shift, (-2, -1)) for shift in shifts)
        boards = ((neighbours == 3) | (boards == 1) & (neighbours == 2)).astype(np.int8)
    return boards


def with_four_rolls(boards: Boards, generations: int) -> Boards:
    """A quicker way: sum the columns, and then the rows of those sums."""
    for _ in range(generations):
        columns = boards + np.roll(boards, 1, -2) + np.roll(boards, -1, -2)
        block = columns + np.roll(columns, 1, -1) + np.roll(columns, -1, -1)
        boards = (((block - boards) | boards) == 3).view(np.int8)
    return boards


def race(title: str, rivals: dict[str, Callable[[], object]], turns: int) -> None:
    """Prints each rival's time, and how many times that of the first it is. All must give the same result."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    results = []
    for turn in range(turns + 1):
        for name, job in rivals.items():
            started = time.perf_counter()
            result = job()
            if turn == 0:
                results.append(result)
            else:
                seconds[name].append(time.perf_counter() - started)
    if not all(np.array_equal(np.asarray(result), np.asarray(results[0])) for result in results):
        raise SystemExit(f"{title}: the results differ")
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    first = next(iter(medians.values()))
    print(title)
    for name, median in medians.items():
        print(f"  {name:16} {median * 1000:10.3f} ms {median / first:8.2f}x")


def against_numpy(title: str, shape: tuple[int, ...], generations: int, turns: int) -> None:
    boards = (np.random.default_rng(1).random(shape) < 0.375).astype(np.int8)
    rivals: dict[str, Callable[[], object]] = {
        "torus-life": partial(tl.step, boards, generations),
        "NumPy, 8 rolls": partial(with_eight_rolls, boards, generations),
        "NumPy, 4 rolls": partial(with_four_rolls, boards, generations),
    }
    race(title, rivals, turns)


def local_cluster(workers: int) -> LocalCluster:
    # Even with no dashboard a scheduler takes a port for HTTP, and two would want the same one.
    any_port = {"dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, dashboard_address=None, scheduler_kwargs=any_port
    )


def census_rows(client: Client | None) -> list[tl.CensusRow]:
    return tl.census("bench", SOUPS, threads=1, client=client).rows()


def main() -> None:
    against_numpy("1024x1024, 1,000 generations", (1024, 1024), 1000, turns=5)
    against_numpy("1024x1024, 1 generation", (1024, 1024), 1, turns=301)
    against_numpy("10,000 boards of 32x32, 100 generations", (10_000, 32, 32), 100, turns=5)
    with local_cluster(2) as two, local_cluster(1) as one, Client(two) as pair, Client(one) as single:
        rivals: dict[str, Callable[[], object]] = {
            "two workers": partial(census_rows, pair),
            "one worker": partial(census_rows, single),
            "no Dask, 1 core": partial(census_rows, None),
        }
        race(f"A census of {SOUPS:,} soups", rivals, turns=3)


if __name__ == "__main__":
    main()
