"""The census of Catagolue's soups."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from . import _cluster, _native
from ._arguments import LARGEST_COUNT, Machine, for_any_machine, text, whole
from ._counts import Census
from ._progress import Progress, Report, reporting

if TYPE_CHECKING:
    from distributed import Client

# Each piece meets the common objects afresh, which takes as long as a few dozen soups.
SMALLEST_PIECE = 500
# About a minute on a core, and the fewest soups for which "auto" tries a GPU.
LARGEST_PIECE = 2**20


@dataclass(frozen=True)
class Search:
    root: str
    first: int
    count: int
    symmetry: str
    rule: str

    def __call__(self, machine: Machine, report: Report | None) -> Census:
        blueprint = machine.blueprint(rule=self.rule)
        return Census._of(_native.search(blueprint, self.root, self.first, self.count, self.symmetry, report))

    def cut(self, size: int) -> list["Search"]:
        end = self.first + self.count
        return [
            replace(self, first=first, count=min(size, end - first)) for first in range(self.first, end, size)
        ]


def census(
    root: str,
    count: int,
    *,
    first: int = 0,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
    client: "Client | None" = None,
) -> Census:
    """Count the objects that Catagolue's soups `first` to `first + count - 1` of `root` leave.

    Nothing is sent to Catagolue. With `client`, a Dask client, the soups are spread over its workers, and the
    result is exactly the same. See `help(torus_life)` for the other arguments.
    """
    first = whole("first", first)
    count = whole("count", count, most=LARGEST_COUNT - first)
    search = Search(
        text("root", root, "abc"), first, count, text("symmetry", symmetry, "C1"), for_any_machine(rule)
    )
    machine = Machine.checked(engine, adapter, threads, max_memory)
    with reporting(progress, "soups") as report:
        return search(machine, report) if client is None else _on_a_cluster(client, search, machine, report)


def _on_a_cluster(client: "Client", search: Search, machine: Machine, report: Report | None) -> Census:
    _cluster.check(client, machine)
    # This also refuses a bad root, rule or symmetry before any worker is asked.
    nothing = replace(search, count=0)(Machine(threads=1), None)
    size = min(max(_cluster.piece_size(client, search.count), SMALLEST_PIECE), LARGEST_PIECE)
    done = 0

    def note(counts: Census) -> None:
        nonlocal done
        done += counts.soups or 0
        if report is not None:
            report(done, search.count)

    return sum(_cluster.run(client, "census", search, search.cut, size, machine, note), nothing)
