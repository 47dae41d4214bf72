"""Between the caller's arrays and the library's, which have one byte for the state of each cell."""

import numbers
import re
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def is_masked(values: object) -> bool:
    # Importing numpy.ma takes longer than most calls do, and until someone has, nothing is masked.
    return "numpy.ma" in sys.modules and np.ma.is_masked(values)


def as_array(cells: ArrayLike) -> NDArray[Any]:
    """The cells as an array of real numbers, copied only if they are not one."""
    if isinstance(cells, list) and any(is_masked(part) for part in cells):
        cells = np.ma.array(cells)
    if isinstance(cells, np.ndarray) and is_masked(cells):
        place = np.argwhere(np.ma.getmaskarray(cells))[0]
        raise ValueError(f"the value{_at(place)} is masked, so it has no state")
    try:
        array = np.asarray(cells)
    except ValueError:
        _refuse_ragged(cells, [])
        raise
    if array.dtype.kind in "biuf":
        return array
    for index, value in np.ndenumerate(np.array(cells, dtype=object)):
        if not isinstance(value, numbers.Real | np.bool_):
            raise ValueError(f"the value{_at(index)} is {value!r:.60}, which is no state")
    if array.dtype.kind != "O":
        raise ValueError(f"an array of {array.dtype} holds no states")
    return array


def is_elementary(rule: str) -> bool:
    """Whether a rule, with or without a grid, is one of Wolfram's."""
    return re.fullmatch(r"\s*[wW]\s*\d+\s*(:.*)?", rule) is not None


def as_states(array: NDArray[Any], rule: str, states: int) -> NDArray[np.uint8]:
    """The array as contiguous bytes, unless it has a value that is no state of the rule."""
    if array.dtype.itemsize == 1 and states <= 128:
        # Seen like this, a negative number is a large one.
        packed = np.asarray(array.view(np.uint8), order="C")
        if packed.max(initial=0) < states:
            return packed
    # Both of these are NaN if any value is.
    if array.dtype.kind != "O" and array.min(initial=0) >= 0 and float(array.max(initial=0)) < states:
        packed = array.astype(np.uint8, order="C")
        if array.dtype.kind != "f" or (packed == array).all():
            return packed
    wrong = np.argwhere(~np.isin(array, np.arange(states)))
    if len(wrong) == 0:
        return array.astype(np.uint8, order="C")
    value = array[tuple(wrong[0])]
    raise ValueError(f"the value{_at(wrong[0])} is {value}, and {rule} has only the states 0 to {states - 1}")


def check_holds(dtype: np.dtype[Any], rule: str, states: int) -> None:
    """Refuses a dtype in which some of the rule's states would be lost."""
    highest = np.array(states - 1)
    if dtype.kind not in "biufO" or highest.astype(dtype) != highest:
        raise ValueError(f"{dtype} cannot hold the states 0 to {states - 1} of {rule}: use uint8")


def from_states(states: NDArray[np.uint8], dtype: np.dtype[Any]) -> NDArray[Any]:
    return states.view(dtype) if dtype.itemsize == 1 else states.astype(dtype)


def _at(index: Any) -> str:
    return f" at {[int(number) for number in index]}" if len(index) else ""


def _refuse_ragged(cells: Any, place: list[int]) -> tuple[int, ...]:
    """The shape of nested lists, if they have one."""
    if isinstance(cells, str) or not isinstance(cells, Sequence):
        return np.shape(cells)
    shapes = [_refuse_ragged(part, [*place, index]) for index, part in enumerate(cells)]
    for index, shape in enumerate(shapes):
        if shape != shapes[0]:
            raise ValueError(
                f"ragged cells: {[*place, index]} has shape {shape}, but {[*place, 0]} has {shapes[0]}"
            ) from None
    return (len(cells), *(shapes[0] if shapes else ()))
