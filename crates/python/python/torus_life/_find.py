"""The searches for the rules of a pattern, and for the gliders that make one."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, Protocol, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from . import _cluster, _native, _sources
from ._arguments import Machine, Size, for_any_machine, optional_whole, whole, width_and_height
from ._pickling import Record
from ._progress import Progress, Report, reporting
from ._world import World

if TYPE_CHECKING:
    from distributed import Client

Cells: TypeAlias = "ArrayLike | os.PathLike[str] | World"
Row = TypeVar("Row")

KINDS = {None: None, "oscillator": False, "spaceship": True}


@dataclass(frozen=True)
class RuleSolution(Record):
    """One evolution in which a pattern comes back after `period`, `dx` to the right and `dy` down.

    Every rule between `min_rule` and `max_rule` gives it.
    """

    min_rule: str
    max_rule: str
    period: int
    dx: int
    dy: int


@dataclass(frozen=True)
class Collision(Record):
    """Ships that are about to meet. `World.parse(collision.rle)` has them, in a box of `width` by `height`.

    They settle after `lifespan` generations, or never if that is None, and leave the apgcodes in `objects`.
    """

    gliders: int
    lifespan: int | None
    objects: tuple[str, ...]
    rle: str
    width: int
    height: int


@dataclass(frozen=True)
class Conduct:
    limit: int | None
    checkpoint: str | os.PathLike[str] | None
    share: tuple[int, int] | None = None


class Query(Protocol[Row]):
    def rows(self, machine: Machine, conduct: Conduct, report: Report | None) -> list[Row]: ...


@dataclass(frozen=True)
class RuleQuery:
    pattern: str
    size: tuple[int, int]
    generations: int | None
    moves: bool | None
    min_rule: str | None
    max_rule: str | None

    def rows(self, machine: Machine, conduct: Conduct, report: Report | None) -> list[RuleSolution]:
        blueprint = machine.blueprint().with_content(self.pattern.encode(), "pattern")
        return [RuleSolution(*row) for row in _native.find_rules(blueprint, self, conduct, report)]


@dataclass(frozen=True)
class CollisionQuery:
    target: str | None
    rule: str | None
    gliders: int
    ships: tuple[str, ...]
    delay: int | None

    def rows(self, machine: Machine, conduct: Conduct, report: Report | None) -> list[Collision]:
        blueprint = machine.blueprint(rule=self.rule)
        if self.target is not None:
            blueprint = blueprint.with_content(self.target.encode(), "target")
        found = _native.find_collisions(blueprint, self, conduct, report)
        return [
            Collision(gliders, lifespan, tuple(objects), rle, width, height)
            for gliders, lifespan, objects, rle, width, height in found
        ]


@dataclass(frozen=True)
class Share(Generic[Row]):
    query: Query[Row]
    conduct: Conduct

    def __call__(self, machine: Machine, report: Report | None) -> list[Row]:
        return self.query.rows(machine, self.conduct, report)

    def cut(self, count: int) -> list["Share[Row]"]:
        return [Share(self.query, replace(self.conduct, share=(index, count))) for index in range(count)]


def find_rules(
    pattern: Cells,
    box: Size,
    *,
    generations: int | None = None,
    kind: str | None = None,
    min_rule: str | None = None,
    max_rule: str | None = None,
    limit: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress = False,
    client: "Client | None" = None,
) -> list[RuleSolution]:
    """Every evolution in which `pattern` comes back and never outgrows `box`, among isotropic rules.

    `pattern` is anything that `World` takes, or RLE such as "3o$bo!". `generations` is the longest period,
    and `kind` is "oscillator" or "spaceship". Only rules between `min_rule` and `max_rule` are searched, and
    none with B0.

    The search ends once it has `limit` results. With `checkpoint` it is saved in that file, and the same call
    goes on from there. With `client`, a Dask client, it is spread over its workers, with the same result.
    """
    if kind not in KINDS:
        raise ValueError(f"kind is 'oscillator', 'spaceship' or None, not {kind!r}")
    query = RuleQuery(
        _rle_of(pattern, None),
        width_and_height(box),
        optional_whole("generations", generations),
        KINDS[kind],
        None if min_rule is None else for_any_machine(min_rule),
        None if max_rule is None else for_any_machine(max_rule),
    )
    machine = Machine.checked("auto", None, threads, None)
    return _search(query, limit, checkpoint, machine, progress, client)


def find_collisions(
    target: "Cells | None" = None,
    gliders: int = 2,
    *,
    ships: Iterable[Cells] = (),
    delay: int | None = None,
    rule: str | None = None,
    limit: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    engine: str = "auto",
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
    client: "Client | None" = None,
) -> list[Collision]:
    """The collisions of 2, 3 or 4 gliders that leave just `target`, or with no target every distinct one.

    `ships` are kinds of ship to use in place of the glider. The last arrives at most `delay` generations
    after the first two have met, which is otherwise 256. Those of four are too many to finish, so they need
    a `limit`, a `delay` or a `checkpoint`. For the other arguments, see `find_rules` and `help(torus_life)`.
    """
    if gliders == 4 and limit is None and delay is None and checkpoint is None:
        raise ValueError(
            "a search of four gliders would never return: give it a limit, a delay or a checkpoint"
        )
    rule = None if rule is None else for_any_machine(rule)
    query = CollisionQuery(
        None if target is None else _rle_of(target, rule),
        rule,
        whole("gliders", gliders),
        tuple(_rle_of(ship, rule) for ship in ([ships] if isinstance(ships, str | World) else ships)),
        optional_whole("delay", delay),
    )
    machine = Machine.checked(engine, adapter, threads, max_memory)
    found = _search(query, limit, checkpoint, machine, progress, client)
    # Each share is sorted only in itself.
    if client is not None and (gliders == 2 or (gliders == 3 and target is not None)):
        found.sort(key=lambda it: (it.width * it.height, -1 if it.lifespan is None else it.lifespan, it.rle))
    return found


def _rle_of(cells: Cells, rule: str | None) -> str:
    """A file's whole text, which means the same on any worker."""
    if isinstance(cells, str) and cells.rstrip().endswith("!"):
        world = World.parse(cells, rule=rule, engine="cpu")
    else:
        world = World(cells, rule=rule, engine="cpu")
    return _sources.content_of(World(world, topology="unbounded", engine="cpu")._inner, "rle").decode()


def _search(
    query: Query[Row],
    limit: int | None,
    checkpoint: str | os.PathLike[str] | None,
    machine: Machine,
    progress: Progress,
    client: "Client | None",
) -> list[Row]:
    search = Share(query, Conduct(optional_whole("limit", limit, least=1), checkpoint))
    with reporting(progress, "steps") as report:
        if client is None:
            return search(machine, report)
        if limit is not None or checkpoint is not None:
            raise ValueError(
                "on a cluster there is no limit or checkpoint: the same call goes on where it stopped"
            )
        _cluster.check(client, machine)
        count = _cluster.piece_count(client)
        done = 0

        def note(_rows: list[Row]) -> None:
            nonlocal done
            done += 1
            if report is not None:
                report(done, max(count, done))

        shares = _cluster.run(client, "find", query, search.cut, count, machine, note)
        return [row for rows in shares for row in rows]
