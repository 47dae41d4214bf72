"""One engine against another, cell by cell."""

import warnings

from . import _native
from ._arguments import LARGEST_COORDINATE, Machine, optional_whole, whole
from ._progress import Progress, reporting
from ._results import Mismatch, Verdict
from ._world import World


def verify(
    world: World | None = None,
    generations: int | None = None,
    *,
    engine: str = "gpu",
    against: str = "reference",
    inject_fault: tuple[int, int, int] | None = None,
    adapter: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    progress: Progress = False,
) -> Verdict:
    """Step the same cells on `engine` and on `against`, and compare every one.

    Copies of `world` go 100 generations, unless told otherwise. With no world, a suite runs awkward sizes,
    seams and rules on every kernel that the engine can pick. `inject_fault` is the (generation, x, y) of a
    cell to flip, to see the check fail. See `help(torus_life)` for the other arguments.
    """
    if not isinstance(world, World | None):
        raise TypeError(f"verify takes a World, not {type(world).__name__}")
    generations = optional_whole("generations", generations)
    fault = None if inject_fault is None else _checked_fault(inject_fault)
    blueprint = Machine.checked(engine, adapter, threads, max_memory).blueprint()
    if engine == against:
        warnings.warn(f"{engine} is being compared with itself: against= names another engine", stacklevel=2)
    if world is not None:
        blueprint = world._inner.copy_into(blueprint)
    with reporting(progress, "generations") as report:
        fields = _native.verify(blueprint, against, generations, fault, report)
    mismatch = fields.pop("mismatch")
    return Verdict(ok=mismatch is None, mismatch=mismatch and Mismatch(*mismatch), **fields)


def _checked_fault(fault: tuple[int, int, int]) -> tuple[int, int, int]:
    if len(fault) != 3:
        raise ValueError(f"inject_fault is (generation, x, y), not {fault!r:.60}")
    generation, x, y = fault
    return (
        whole("the fault's generation", generation),
        whole("the fault's x", x, -LARGEST_COORDINATE, LARGEST_COORDINATE),
        whole("the fault's y", y, -LARGEST_COORDINATE, LARGEST_COORDINATE),
    )
