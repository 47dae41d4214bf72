"""Populations over time, as arrays."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Statistics: TypeAlias = "np.recarray[Any, Any]"


def tabulate(start: int, every: int, populations: list[int], size: tuple[int, int] | None) -> Statistics:
    generation = _integers(range(start, start + every * len(populations), every))
    population = _integers(populations)
    density = population / (np.nan if size is None else size[0] * size[1])
    fields = [("generation", generation.dtype), ("population", population.dtype), ("density", float)]
    return np.rec.fromarrays([generation, population, density], dtype=fields)


def _integers(values: Sequence[int]) -> NDArray[Any]:
    # HashLife goes past what NumPy's integers hold.
    return np.array(values, dtype=np.int64 if max(values) < 2**63 else object)
