"""Progress, as a bar or for the caller's own function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Report: TypeAlias = Callable[[int, int], object]
Progress: TypeAlias = bool | Report | None


@contextmanager
def reporting(progress: Progress, unit: str) -> Iterator[Report | None]:
    """The function to tell of what is done and the total, if anybody wants to know."""
    if callable(progress):
        yield progress
    elif not progress:
        yield None
    else:
        # In a notebook this loads the widgets, which is slow.
        from tqdm.auto import tqdm

        with tqdm(unit=f" {unit}", unit_scale=True) as bar:

            def move(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            yield move
