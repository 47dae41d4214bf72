"""From `world[ys, xs]` to the library's coordinates, in which a grid is centred on the origin.

Along a side that has an end, indices are those of `to_numpy()`. Along an endless one they are coordinates.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsIndex, TypeAlias

from . import _native
from ._arguments import LARGEST_COORDINATE

Index: TypeAlias = SupportsIndex | slice
Key: TypeAlias = tuple[Index, Index]
Area: TypeAlias = tuple[int, int, int, int]


@dataclass(frozen=True)
class Selection:
    """Some cells: the rectangle around them, and the index that picks them out of an array of that."""

    area: Area
    within: tuple[int | slice, int | slice]
    shape: tuple[int, ...]

    @property
    def outer_shape(self) -> tuple[int, int]:
        _, _, width, height = self.area
        return height, width


def select(world: _native.World, key: Key) -> Selection:
    if not isinstance(key, tuple) or len(key) != 2:
        raise TypeError(f"a world takes two indices or slices, [y, x], not {key!r:.60}")
    width, height = _sides(world)
    ys = _coordinates("y", key[0], height, lambda: _live(world)[0])
    xs = _coordinates("x", key[1], width, lambda: _live(world)[1])
    top, outer_height = _extent(ys)
    left, outer_width = _extent(xs)
    return Selection(
        area=(left, top, outer_width, outer_height),
        within=(_within(key[0], ys), _within(key[1], xs)),
        shape=tuple(
            len(picked) for index, picked in zip(key, (ys, xs), strict=True) if isinstance(index, slice)
        ),
    )


def key_of(world: _native.World, area: Area) -> tuple[slice, slice]:
    """The reverse of `select`."""
    x, y, width, height = area
    grid_width, grid_height = _sides(world)
    left = x + (grid_width or 0) // 2
    top = y + (grid_height or 0) // 2
    return slice(top, top + height), slice(left, left + width)


def area_for(world: _native.World, width: int, height: int) -> Area:
    """Where an array goes in a new world: in the middle of a side, or from 0 along an endless one."""
    grid_width, grid_height = _sides(world)
    if width > (grid_width or width) or height > (grid_height or height):
        raise ValueError(f"an array {width} wide and {height} high does not fit on the grid {world.grid}")
    return -(width // 2) if grid_width else 0, -(height // 2) if grid_height else 0, width, height


def _sides(world: _native.World) -> tuple[int | None, int | None]:
    """The width and height, with None for an endless one."""
    if world.size is not None:
        return world.size
    # A tube or a strip is written as T0,20 or P30,0.
    width, height = (world.grid or "T0,0")[1:].split(",")
    return int(width) or None, int(height) or None


def _live(world: _native.World) -> tuple[range, range]:
    x, y, width, height = world.bounding_box() or (0, 0, 0, 0)
    return range(y, y + height), range(x, x + width)


def _coordinates(axis: str, index: Index, side: int | None, live: Callable[[], range]) -> range:
    # A slice that is clipped, as NumPy's are, would hide a mistake about where the origin is.
    limit = side or LARGEST_COORDINATE
    ends = (index.start, index.stop) if isinstance(index, slice) else (index,)
    lowest = -side if side else 1 - limit
    highest = limit if isinstance(index, slice) else limit - 1
    for end in ends:
        if end is not None and not lowest <= operator.index(end) <= highest:
            raise IndexError(
                f"{axis} = {end} is outside {f'a side of {side} cells' if side else 'the limit of 2^62'}"
            )

    if side is not None:
        picked = range(-(side // 2), side - side // 2)[index]
        if isinstance(index, slice) and not picked and _crosses_zero(index):
            raise IndexError(
                f"{axis} = {index.start}:{index.stop} picks nothing: on a grid, 0 is the first cell"
            )
        return picked if isinstance(picked, range) else range(picked, picked + 1)
    if not isinstance(index, slice):
        return range(index, operator.index(index) + 1)
    whole = (live() if None in ends else range(0))[:: index.step]
    return range(
        whole.start if index.start is None else index.start,
        whole.stop if index.stop is None else index.stop,
        whole.step,
    )


def _crosses_zero(index: slice) -> bool:
    """As one that is meant to lie around the origin does."""
    return index.start is not None and index.stop is not None and bool(index.start < 0 <= index.stop)


def _extent(coordinates: range) -> tuple[int, int]:
    """The lowest coordinate, and how many there are from that to the highest."""
    if not coordinates:
        return 0, 0
    return min(coordinates[0], coordinates[-1]), abs(coordinates[-1] - coordinates[0]) + 1


def _within(index: Index, coordinates: range) -> int | slice:
    return slice(None, None, coordinates.step) if isinstance(index, slice) else 0
