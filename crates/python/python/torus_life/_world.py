"""A world: cells that stay in their engine between calls."""

import os
import warnings
from pathlib import Path
from threading import RLock
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _forking, _native, _sources
from ._arguments import Machine, Size, optional_whole, rule_and_grid, text, whole
from ._arrays import as_array, as_states, is_elementary
from ._counts import Census
from ._pickling import stamped, unstamped
from ._pictures import FILMS, STILLS, Picture, Shot, one_of
from ._progress import Progress, reporting
from ._results import Displacement, Identity
from ._slices import Area, Key, Selection, area_for, key_of, select
from ._statistics import Statistics, tabulate

MOST_FPS = 50


class World:
    """Cells under a rule, on a grid or the unbounded plane.

    `source` is one of these, or None for an empty world:

    - An array or nested lists of states, [y, x]. They are a torus of their own size, unless told otherwise.
      Under one of Wolfram's rules, such as "W110", one row will do.
    - A file in any format that `torus-life` opens, with its rule, grid and generation.
    - A built-in name such as "glider", an apgcode, or a soup such as "hashsoup/C1/abc17".
    - Another world, to copy.

    The other arguments override what the source says: see `help(torus_life)`.

    `world[ys, xs]` reads and writes cells. Along a side that has an end, the indices are those of
    `to_numpy()`. Along an endless one they are coordinates, which may be negative, and an open slice ends
    at the live cells.

    Under B0 the cells of a bounded grid are the true ones. With an endless side they are those that differ
    from the background.
    """

    _machine: Machine
    _inner: _native.World
    # Each call to `_inner` takes a turn by itself. This keeps changes out from between the calls of a slice.
    _turn: RLock

    def __init__(
        self,
        source: "ArrayLike | os.PathLike[str] | World | None" = None,
        *,
        size: Size | None = None,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        adapter: str | None = None,
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> None:
        self._begin()
        self._machine = Machine.checked(engine, adapter, threads, max_memory)
        _refuse_a_needless_size(size, topology)
        if source is None or isinstance(source, str | os.PathLike | World):
            blueprint = self._machine.blueprint(size, rule, topology)
            if isinstance(source, World):
                blueprint = source._inner.copy_into(blueprint)
            elif source is not None:
                blueprint = _sources.with_pattern(blueprint, source)
            self._inner = _native.World(blueprint)
        else:
            cells = as_array(source)
            if cells.ndim == 1 and is_elementary(str(rule)):
                cells = cells[None]
            own_size = _sources.board_size(cells)
            if size is None and (rule is None or rule_and_grid(rule)[1] is None):
                size = own_size
            self._inner = _sources.from_array(self._machine.blueprint(size, rule, topology), cells)

    @classmethod
    def soup(
        cls,
        size: Size,
        density: float = 0.5,
        seed: int = 1,
        *,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        adapter: str | None = None,
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> "World":
        """Random cells, `density` of them alive. A seed gives the same cells on every machine and release."""
        machine = Machine.checked(engine, adapter, threads, max_memory)
        blueprint = machine.blueprint(size, rule, topology)
        return cls._of(blueprint.with_soup(density, whole("seed", seed)), machine)

    @classmethod
    def parse(
        cls,
        content: str | bytes,
        *,
        size: Size | None = None,
        rule: str | None = None,
        topology: str | None = None,
        engine: str = "auto",
        adapter: str | None = None,
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> "World":
        """A world from the content of a file, such as the RLE "bo$2bo$3o!"."""
        machine = Machine.checked(engine, adapter, threads, max_memory)
        _refuse_a_needless_size(size, topology)
        blueprint = machine.blueprint(size, rule, topology)
        data = content.encode() if isinstance(content, str) else content
        return cls._of(blueprint.with_content(data, "text"), machine)

    @classmethod
    def _of(cls, blueprint: _native.Blueprint, machine: Machine) -> "World":
        world = cls.__new__(cls)
        world._begin()
        world._machine = machine
        world._inner = _native.World(blueprint)
        return world

    def _begin(self) -> None:
        self._turn = RLock()
        _forking.follow(self)

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._inner.generation()

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return self._inner.population()

    @property
    def digest(self) -> str | None:
        """A hash of the cells, the same on every engine and release. An endless world has none."""
        digest = self._inner.digest()
        return None if digest is None else f"{digest:016x}"

    @property
    def bounding_box(self) -> tuple[slice, slice] | None:
        """The slices (ys, xs) around the live cells, if there are any."""
        area = self._inner.bounding_box()
        return None if area is None else key_of(self._inner, area)

    @property
    def rule(self) -> str:
        """The rule's canonical spelling, or a table's name, without its grid."""
        return self._inner.rule

    @property
    def rule_definition(self) -> str | None:
        """The text of the rule's file, unless its name is enough. It serves as a rule on any machine."""
        return self._inner.rule_definition

    @property
    def states(self) -> int:
        """How many states the rule has."""
        return self._inner.states

    @property
    def size(self) -> tuple[int, int] | None:
        """(width, height), unless a side is endless."""
        return self._inner.size

    @property
    def topology(self) -> str:
        """What lies beyond the edges."""
        return self._inner.topology

    @property
    def grid(self) -> str | None:
        """The grid as Golly writes it after a rule, such as "T64,64". The unbounded plane has none."""
        return self._inner.grid

    @property
    def engine(self) -> str:
        """The engine that is running now, which is never "auto"."""
        return self._inner.engine()

    @property
    def adapter(self) -> str | None:
        """The GPU that holds the cells, if one does."""
        return self._inner.adapter()

    @property
    def name(self) -> str | None:
        """The name in a saved file. One that came with the pattern goes when any cell is written."""
        return self._inner.notes()[0]

    @name.setter
    def name(self, name: str | None) -> None:
        self._inner.set_notes(name="" if name is None else text("name", name, "my gun"))

    @property
    def author(self) -> str | None:
        """The author in a saved file. One that came with the pattern goes when any cell is written."""
        return self._inner.notes()[1]

    @author.setter
    def author(self, author: str | None) -> None:
        self._inner.set_notes(author="" if author is None else text("author", author, "your name"))

    @property
    def comments(self) -> str:
        """The comments in a saved file, a line each."""
        return self._inner.notes()[2]

    @comments.setter
    def comments(self, comments: str) -> None:
        self._inner.set_notes(comments=text("comments", comments, "Found by chance"))

    def advance(self, generations: int = 1, *, progress: Progress = False) -> None:
        """Advance so many generations. After Ctrl+C the cells are whole, at `generation`."""
        generations = whole("generations", generations)
        with self._turn, reporting(progress, "generations") as report:
            self._inner.advance(generations, report)

    def advance_until_stable(self, limit: int, *, progress: Progress = False) -> int | None:
        """Advance to the first generation of a cycle, and return its period.

        If none closes within `limit` generations, advance all of them and return None. Ships that escape
        make no cycle: `identify` allows for those.
        """
        limit = whole("limit", limit)
        with self._turn, reporting(progress, "generations") as report:
            return self._inner.advance_until_stable(self._machine.blueprint(), limit, report)

    def statistics(self, generations: int, *, every: int = 1, progress: Progress = False) -> Statistics:
        """Advance, and return a record array with a row for now and for every so many generations after.

        Its fields are `generation`, `population` and `density`, which is NaN if a side is endless.
        """
        generations = whole("generations", generations, most=2**64 - 1 - self.generation)
        every = whole("every", every, 1)
        with self._turn, reporting(progress, "generations") as report:
            start, populations = self._inner.populations(generations, every, report)
        return tabulate(start, every, populations, self.size)

    def identify(self, limit: int | None = None, *, progress: Progress = False) -> Identity:
        """Say what the world is, following a copy for at most `limit` generations, or about a million."""
        with reporting(progress, "generations") as report:
            fields = self._inner.identify(optional_whole("limit", limit), report)
        if fields["displacement"] is not None:
            fields["displacement"] = Displacement(*fields["displacement"])
        return Identity(**fields)

    def census(self, limit: int | None = None, *, progress: Progress = False) -> Census:
        """Count the objects that a copy of the world settles into. `limit` is as for `identify`."""
        with reporting(progress, "generations") as report:
            return Census._of(self._inner.census(optional_whole("limit", limit), report))

    def to_numpy(self) -> NDArray[np.uint8]:
        """A copy of the states, [y, x]. Along an endless side it reaches as far as the live cells."""
        return self[:, :]

    def to_rle(self) -> str:
        """The world as RLE, which Golly and `parse` read."""
        return _sources.content_of(self._inner, "rle").decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .rle, .mc, .cells, .lif, .lif106, .pbm or .npy file, with or without .gz, or a picture.

        A picture is .png or .svg. It warns of whatever the format cannot hold, such as the rule.
        """
        ending = Path(path).suffix.lower()[1:]
        if ending in STILLS:
            self.picture(format=ending).save(path)
            return
        for warning in self._inner.save(path):
            warnings.warn(warning, stacklevel=2)

    def picture(
        self,
        *,
        region: tuple[slice, slice] | None = None,
        scale: float | None = None,
        theme: str | None = None,
        grid_lines: bool = False,
        hexagons: bool = True,
        format: str = "png",
    ) -> Picture:
        """Draw the world as "png" or "svg".

        `region` is slices, such as `numpy.s_[0:20, 0:40]`. `scale` is pixels across a cell, and below 1 a
        pixel is shaded by density. `theme` is "midnight", "ember", "classic", "paper", "ink", or the
        background and the cells, as in "101820,ffcc00". Without `hexagons` every rule has square cells.
        """
        shot = Shot(
            format=one_of(format, STILLS),
            region=self._area(region),
            scale=scale,
            theme=theme,
            grid_lines=grid_lines,
            hexagons=hexagons,
        )
        return shot.take(self._copied())

    def animate(
        self,
        generations: int,
        *,
        every: int = 1,
        fps: int = 10,
        region: tuple[slice, slice] | None = None,
        scale: float | None = None,
        theme: str | None = None,
        grid_lines: bool = False,
        hexagons: bool = True,
        zoom_to: tuple[slice, slice] | None = None,
        format: str = "gif",
        progress: Progress = False,
    ) -> Picture:
        """Run a copy, and film every so many generations as "gif" or, with ffmpeg, as "mp4" or "webm".

        The camera moves from its first view to the region `zoom_to`. The rest is as for `picture`.
        """
        shot = Shot(
            format=one_of(format, FILMS),
            hexagons=hexagons,
            zoom_to=self._area(zoom_to),
            generations=whole("generations", generations),
            every=whole("every", every, 1),
            fps=whole("fps", fps, 1, MOST_FPS),
            region=self._area(region),
            scale=scale,
            theme=theme,
            grid_lines=grid_lines,
        )
        with reporting(progress, "generations") as report:
            return shot.take(self._copied(), report)

    def spacetime(self, generations: int, *, every: int = 1, progress: Progress = False) -> NDArray[np.uint8]:
        """Run a copy of a world that is one cell high, and return its space-time diagram, [time, x].

        It has a row for now, and one for every so many generations after.
        """
        if self.size is None or self.size[1] != 1:
            place = self.grid or "the unbounded plane"
            raise ValueError(f"a space-time diagram is of a bounded grid one cell high, not of {place}")
        generations = whole("generations", generations)
        every = whole("every", every, 1)
        world = self.copy()
        diagram = np.empty((generations // every + 1, self.size[0]), np.uint8)
        area = area_for(world._inner, *self.size)
        with reporting(progress, "generations") as report:
            for index in range(len(diagram)):
                world._inner.advance(every if index else 0, None)
                diagram[index] = world._inner.read(area)
                if report is not None:
                    report(index * every, generations - generations % every)
        return diagram

    def spacetime_picture(
        self,
        generations: int,
        *,
        every: int = 1,
        scale: float | None = None,
        theme: str | None = None,
        grid_lines: bool = False,
        progress: Progress = False,
    ) -> Picture:
        """Draw `spacetime` as a PNG, with time running down. The rest is as for `picture`."""
        diagram = self.spacetime(generations, every=every, progress=progress)
        # Life draws two states as any rule does, and never as their complement.
        rule = self.rule_definition or self.rule
        sheet = World(diagram, rule=rule if self.states > 2 else None, topology="plane")
        return sheet.picture(scale=scale, theme=theme, grid_lines=grid_lines)

    def copy(self) -> "World":
        """An independent world with the same cells, generation and choice of engine."""
        return self._of(self._copied(), self._machine)

    def _copied(self) -> _native.Blueprint:
        return self._inner.copy_into(self._machine.blueprint())

    def _area(self, region: tuple[slice, slice] | None) -> Area | None:
        if region is None:
            return None
        selection = select(self._inner, region) if isinstance(region, tuple) and len(region) == 2 else None
        if selection is None or selection.shape != selection.outer_shape:
            raise ValueError(
                f"a region is two slices with no step, as in numpy.s_[0:20, 0:40], not {region!r:.60}"
            )
        return selection.area

    def _read(self, area: Area) -> NDArray[np.uint8]:
        _, _, width, height = area
        return self._inner.read(area).reshape(height, width)

    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...
    @overload
    def __getitem__(
        self, key: tuple[slice, SupportsIndex | slice] | tuple[SupportsIndex, slice]
    ) -> NDArray[np.uint8]: ...
    def __getitem__(self, key: Key) -> NDArray[np.uint8] | int:
        with self._turn:
            selection = select(self._inner, key)
            cells = self._read(selection.area)[selection.within]
        return cells if selection.shape else int(cells)

    def __setitem__(self, key: Key, cells: ArrayLike) -> None:
        states = as_states(as_array(cells), self.rule, self.states)
        with self._turn:
            self._write(select(self._inner, key), states)

    def _write(self, selection: Selection, states: NDArray[np.uint8]) -> None:
        has_gaps = any(isinstance(index, slice) and abs(index.step) > 1 for index in selection.within)
        block = self._read(selection.area) if has_gaps else np.empty(selection.outer_shape, np.uint8)
        try:
            block[selection.within] = states
        except ValueError:
            raise ValueError(
                f"cells of shape {states.shape} do not fit a region of shape {selection.shape}"
            ) from None
        if block.size:
            self._inner.write(selection.area, block.reshape(-1))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a world's cells are packed in its engine, so an array of them is always a copy")
        return np.asarray(self.to_numpy(), dtype=dtype)

    def __repr__(self) -> str:
        place = self.grid or "the unbounded plane"
        return (
            f"<World: {self.rule} on {place}, generation {self.generation:,}, population {self.population:,}>"
        )

    def _repr_png_(self) -> bytes:
        return self.picture().data

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, _memo: object) -> "World":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        # Not the engine, since the pickle may be opened on a machine that lacks it.
        return stamped(file=_sources.packed(self._inner))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._begin()
        self._machine = Machine()
        self._inner = _sources.unpacked(unstamped(state)["file"])


def _refuse_a_needless_size(size: Size | None, topology: str | None) -> None:
    if size is not None and str(topology).lower() == "unbounded":
        raise ValueError("on the unbounded plane only a soup takes a size")
