"""Array in, array out."""

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Machine, rule_and_grid, whole
from ._arrays import as_array, as_states, check_holds, from_states, is_elementary, is_masked
from ._progress import Progress, reporting
from ._world import World

Out = TypeVar("Out", bound=NDArray[Any] | list[Any])


@overload
def step(
    array: ArrayLike,
    generations: int = 1,
    rule: str = "B3/S23",
    topology: str | None = None,
    *,
    out: None = None,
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
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
) -> NDArray[Any] | list[Any]:
    """Advance a board of shape (H, W), or a stack of shape (N, H, W), and return the same shape and dtype.

    Under one of Wolfram's rules, such as "W110", a board one cell high is that automaton, and may be (W,).

    Each value is a cell's state. The board is a torus, unless `topology` or a grid in the rule says
    otherwise. `out` is an array or nested lists to put the result in, and `out=array` steps in place.
    After an error or Ctrl+C neither has been changed.

    See `help(torus_life)` for the other arguments.
    """
    if isinstance(array, World):
        raise TypeError(
            "a World has its own rule and edges, which an array of its cells would lose: use advance"
        )
    generations = whole("generations", generations)
    boards = as_array(array)
    size = _size_of(boards, rule)
    _check_grid(rule, size)
    machine = Machine.checked(engine, adapter, threads, max_memory)
    blueprint = machine.blueprint(size, rule, topology)
    spelling, states = blueprint.describe_rule()
    start = as_states(boards, spelling, states)
    if not isinstance(out, np.ndarray):
        check_holds(boards.dtype, spelling, states)
    if out is not None:
        for target in _arrays_of(out, boards.shape):
            _check_target(target)
            check_holds(target.dtype, spelling, states)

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


def _size_of(boards: NDArray[Any], rule: str) -> tuple[int, int]:
    """The width and height of a board, unless the shape could mean something else."""
    shape = boards.shape
    if boards.ndim == 1 and boards.size and is_elementary(str(rule)):
        return shape[0], 1
    if boards.ndim not in (2, 3) or 0 in shape[-2:]:
        raise ValueError(
            f"the shape is {shape}: give a board (H, W) or a stack (N, H, W), with H and W at least 1"
        )
    if boards.ndim == 3 and ((shape[2] == 1 and shape[1] > 1) or _is_a_grey_picture(boards)):
        raise ValueError(
            f"the shape is {shape}, which may be one picture with channels, or a stack of narrow boards: "
            "give array[..., 0] for the one, or step each of the others by itself"
        )
    return shape[-1], shape[-2]


def _is_a_grey_picture(boards: NDArray[Any]) -> bool:
    """Whether it is (H, W, 3) or (H, W, 4) with its red, green and blue all the same, and is not blank."""
    _, width, channels = boards.shape
    if channels not in (3, 4) or width <= 2 * channels or not boards[..., 0].any():
        return False
    return bool((boards[..., :3] == boards[..., :1]).all())


def _check_grid(rule: str, size: tuple[int, int]) -> None:
    _, grid = rule_and_grid(rule)
    if grid is not None and _native.World(Machine("cpu").blueprint(rule=rule)).size != size:
        raise ValueError(f"the board is {size[0]} wide and {size[1]} high, and the grid {grid!r} is not")


def _arrays_of(out: object, shape: tuple[int, ...]) -> list[NDArray[Any]]:
    """The arrays that the result will be written to. Refuses lists that could not take it."""
    if not isinstance(out, np.ndarray | list):
        raise TypeError(f"out is an array or nested lists, not {type(out).__name__}")
    if np.shape(out) != shape:
        raise ValueError(f"out has shape {np.shape(out)}, and the result has {shape}")
    if isinstance(out, np.ndarray):
        return [out]
    rows = _rows(out, len(shape))
    if not all(isinstance(row, list | np.ndarray) for row in rows):
        raise TypeError("the rows of out cannot be changed: make them lists")
    if len({id(row) for row in rows}) < len(rows):
        raise ValueError("some rows of out are the very same list, as those of [[0] * 5] * 5 are")
    return [row for row in rows if isinstance(row, np.ndarray)]


def _check_target(target: NDArray[Any]) -> None:
    if not target.flags.writeable:
        raise ValueError("out is read-only")
    if is_masked(target):
        raise ValueError("out has masked values, which could not all be written")
    if target.size and any(
        stride == 0 and side > 1 for stride, side in zip(target.strides, target.shape, strict=True)
    ):
        raise ValueError("out is broadcast, so several of its cells are the same memory")


def _rows(lists: list[Any], dimensions: int) -> list[Any]:
    if dimensions == 1:
        return [lists]
    return lists if dimensions == 2 else [row for board in lists for row in board]
