"""Array in, array out."""

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Machine, rule_and_grid, whole
from ._arrays import as_array, as_states, check_holds, from_states
from ._progress import Progress, reporting

Out = TypeVar("Out", bound=NDArray[Any] | list[Any])


@overload
def step(
    array: ArrayLike,
    generations: int = 1,
    rule: str = "B3/S23",
    topology: str | None = None,
    *,
    out: None = None,
    all_states: bool = False,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
) -> NDArray[Any]: ...
@overload
def step(
    array: ArrayLike,
    generations: int = 1,
    rule: str = "B3/S23",
    topology: str | None = None,
    *,
    out: Out,
    all_states: bool = False,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
) -> Out: ...
def step(
    array: ArrayLike,
    generations: int = 1,
    rule: str = "B3/S23",
    topology: str | None = None,
    *,
    out: NDArray[Any] | list[Any] | None = None,
    all_states: bool = False,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
) -> NDArray[Any] | list[Any]:
    """Advance a board of shape (H, W), or a stack of shape (N, H, W), and return the same shape and dtype.

    Each value is a cell's state. The board is a torus, unless `topology` or a grid in the rule says
    otherwise. `out` is an array or nested lists to put the result in, and `out=array` steps in place.
    After an error or Ctrl+C neither has been changed.

    See `help(torus_life)` for the other arguments.
    """
    generations = whole("generations", generations)
    boards = as_array(array)
    if boards.ndim not in (2, 3) or 0 in boards.shape[-2:]:
        raise ValueError(
            f"the shape is {boards.shape}: give a board (H, W) or a stack (N, H, W), with H and W at least 1"
        )
    size = (boards.shape[-1], boards.shape[-2])
    _check_grid(rule, size)
    machine = Machine.checked(engine, adapter, threads, max_memory)
    blueprint = machine.blueprint(size, rule, topology, all_states)
    spelling, states = blueprint.describe_rule()
    start = as_states(boards, spelling, states)
    check_holds(out.dtype if isinstance(out, np.ndarray) else boards.dtype, spelling, states)
    if out is not None:
        _check_out(out, boards.shape)

    is_a_stack = boards.ndim == 3 and len(boards) != 1
    with reporting(progress, "boards" if is_a_stack else "generations") as report:
        end = _native.step(blueprint, start.reshape(-1), generations, report).reshape(boards.shape)

    if out is None:
        return from_states(end, boards.dtype)
    if isinstance(out, np.ndarray):
        out[...] = end
    else:
        values = from_states(end, boards.dtype).reshape(-1, size[0]).tolist()
        for row, new in zip(_rows(out, boards.ndim), values, strict=True):
            row[:] = new
    return out


def _check_grid(rule: str, size: tuple[int, int]) -> None:
    _, grid = rule_and_grid(rule)
    if grid is not None and _native.World(Machine("cpu").blueprint(rule=rule)).size != size:
        raise ValueError(f"the board is {size[0]} wide and {size[1]} high, and the grid {grid!r} is not")


def _check_out(out: object, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray | list):
        raise TypeError(f"out is an array or nested lists, not {type(out).__name__}")
    if np.shape(out) != shape:
        raise ValueError(f"out has shape {np.shape(out)}, and the result has {shape}")
    if isinstance(out, np.ndarray):
        if not out.flags.writeable:
            raise ValueError("out is read-only")
        return
    rows = _rows(out, len(shape))
    if not all(isinstance(row, list | np.ndarray) for row in rows):
        raise TypeError("the rows of out cannot be changed: make them lists")
    if len({id(row) for row in rows}) < len(rows):
        raise ValueError("some rows of out are the very same list, as those of [[0] * 5] * 5 are")


def _rows(lists: list[Any], dimensions: int) -> list[Any]:
    return lists if dimensions == 2 else [row for board in lists for row in board]
