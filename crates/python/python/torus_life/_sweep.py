"""Many soups, and a row for each."""

import numbers
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import TYPE_CHECKING, Any, TypedDict, cast

from . import _cluster, _native
from ._arguments import Machine, Size, for_any_machine, rule_and_grid, whole, width_and_height
from ._progress import Progress, Report, reporting

if TYPE_CHECKING:
    from distributed import Client


class _UsualColumns(TypedDict):
    soup: float
    seed: int
    generation: int
    population: int
    density: float | None
    period: int | None
    stable_since: int | None


class SweepRow(_UsualColumns, total=False):
    """What became of one soup, in the columns of `torus-life sweep`. `soup` is its first density."""

    width: int
    height: int
    rule: str
    lifespan: int | None


@dataclass(frozen=True, kw_only=True)
class Series:
    """The soups of a sweep that share a grid. The library reads some of these attributes."""

    size: tuple[int, int] | None
    topology: str | None
    grid: str | None
    rules: list[str]
    soups: list[float]
    seeds: list[int]
    generations: int
    until_stable: bool
    lifespan: bool
    names_its_grid: bool

    @property
    def count(self) -> int:
        return len(self.rules) * len(self.soups) * len(self.seeds)

    def __call__(self, machine: Machine, report: Report | None) -> list[SweepRow]:
        blueprint = _native.Blueprint(machine, size=self.size, topology=self.topology, grid=self.grid)
        rows = _native.sweep(blueprint, self, report)
        grid = self.grid and _native.World(blueprint).grid
        for row in rows:
            if not self.names_its_grid:
                del row["width"], row["height"], row["rule"]
            elif grid:
                row["rule"] += f":{grid}"
            if not self.lifespan:
                del row["lifespan"]
        return cast(list[SweepRow], rows)

    def cut(self, size: int) -> Iterator["Series"]:
        """Pieces of at most so many soups, in the order of their rows."""
        if rules_in_a_piece := size // (len(self.soups) * len(self.seeds)):
            for start in range(0, len(self.rules), rules_in_a_piece):
                yield replace(self, rules=self.rules[start : start + rules_in_a_piece])
        else:
            for rule, soup, start in product(self.rules, self.soups, range(0, len(self.seeds), size)):
                yield replace(self, rules=[rule], soups=[soup], seeds=self.seeds[start : start + size])


def sweep(
    *,
    size: Size | Iterable[Size] | None = None,
    soups: float | Iterable[float] = 0.5,
    seeds: Iterable[int],
    generations: int,
    until_stable: bool = False,
    lifespan: bool = False,
    rule: str | Iterable[str] = "B3/S23",
    topology: str | None = None,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
    client: "Client | None" = None,
) -> list[SweepRow]:
    """Run a soup for each size, rule, density and seed, and return rows that `pandas.DataFrame` takes.

    `soups` are the densities. A tuple as `size` is one (width, height), and a list is several sizes. With
    a list of sizes or of rules, the rows have a width, a height and a rule. `until_stable` stops each soup
    at the first generation of a cycle, if one closes within `generations`. `lifespan` adds that column,
    as `World.identify` gives it.

    With `client`, a Dask client, the soups are spread over its workers, and the rows are exactly the same.
    See `help(torus_life)` for the other arguments.
    """
    machine = Machine.checked(engine, adapter, threads, max_memory)
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds are a list or a range, such as [7] or range(100), not {seeds!r:.60}")
    has_one_size = isinstance(size, tuple | str) or not isinstance(size, Iterable)
    sizes: list[Any] = [size] if has_one_size else _listed(size)
    rules = [rule_and_grid(text) for text in _listed(rule)]
    template = Series(
        size=None,
        topology=topology,
        grid=None,
        rules=[],
        soups=[_density(density) for density in _listed(soups)],
        seeds=[whole("a seed", seed) for seed in _listed(seeds)],
        generations=whole("generations", generations),
        until_stable=bool(until_stable),
        lifespan=bool(lifespan),
        names_its_grid=not (has_one_size and isinstance(rule, str)),
    )
    all_series = [
        replace(template, size=sides, grid=grid, rules=[for_any_machine(rule) for rule, _ in on_this_grid])
        for sides in (None if size is None else width_and_height(size) for size in sizes)
        for grid, on_this_grid in groupby(rules, key=lambda parts: parts[1])
    ]
    all_series = [series for series in all_series if series.count]
    # What cannot work is refused before hours are spent on the rest.
    for series in all_series[1:] if client is None else all_series:
        replace(series, seeds=[])(machine if client is None else Machine(), None)
    with reporting(progress, "soups") as report:
        if client is None:
            return _here(all_series, machine, report or _ignore)
        return _on_a_cluster(client, all_series, machine, report or _ignore)


def _here(all_series: list[Series], machine: Machine, report: Report) -> list[SweepRow]:
    total = sum(series.count for series in all_series)
    rows: list[SweepRow] = []
    for series in all_series:
        rows.extend(series(machine, lambda done, _: report(len(rows) + done, total)))
    return rows


def _on_a_cluster(
    client: "Client", all_series: list[Series], machine: Machine, report: Report
) -> list[SweepRow]:
    _cluster.check(client, machine)
    total = sum(series.count for series in all_series)
    done = 0

    def cut(size: int) -> list[Series]:
        return [piece for series in all_series for piece in series.cut(size)]

    def note(rows: list[SweepRow]) -> None:
        nonlocal done
        done += len(rows)
        report(done, total)

    results = _cluster.run(
        client, "sweep", all_series, cut, _cluster.piece_size(client, total), machine, note
    )
    return [row for rows in results for row in rows]


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _density(value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"a density is a number from 0 to 1, not {value!r:.60}")
    return float(value)


def _ignore(_done: int, _total: int) -> None:
    pass
