"""Checks the arguments that many calls share, and turns them into a blueprint for the library."""

import numbers
import operator
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native

Size: TypeAlias = int | tuple[int, int]

LARGEST_COUNT = 2**64 - 1
LARGEST_COORDINATE = 2**62
MOST_THREADS = 4096


def whole(name: str, value: Any, least: int = 0, most: int = LARGEST_COUNT) -> int:
    """An integer within bounds. A float such as 1e6 will do."""
    if isinstance(value, numbers.Integral):
        number = operator.index(value)
    elif not isinstance(value, numbers.Real):
        raise TypeError(f"{name} is a whole number, not {value!r:.60}")
    elif float(value).is_integer():
        number = int(float(value))
    else:
        raise ValueError(f"{name} is a whole number, not {value}")
    if not least <= number <= most:
        raise ValueError(f"{name} is from {least} to {most}, not {number}")
    return number


def optional_whole(name: str, value: Any, least: int = 0, most: int = LARGEST_COUNT) -> int | None:
    return None if value is None else whole(name, value, least, most)


def text(name: str, value: Any, example: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} is text such as {example!r}, not {value!r:.60}")
    return value


def width_and_height(size: Any) -> tuple[int, int]:
    sides = (size, size) if isinstance(size, numbers.Real) else size
    if isinstance(sides, str) or not hasattr(sides, "__len__"):
        raise TypeError(f"a size is a side or (width, height), not {size!r:.60}")
    if len(sides) != 2:
        raise ValueError(f"a size is a side or (width, height), not {size!r:.60}")
    return whole("the width", sides[0], 1), whole("the height", sides[1], 1)


def rule_and_grid(spelling: str) -> tuple[str, str | None]:
    """The two parts of such as B3/S23:T30,20."""
    # The text of a rule file has colons of its own, and so may its path.
    if "@RULE" in text("a rule", spelling, "B3/S23").upper() or spelling.lower().endswith(".rule"):
        return spelling, None
    rule, colon, grid = spelling.rpartition(":")
    return (rule, grid) if colon else (spelling, None)


def for_any_machine(rule: str) -> str:
    """A rule as a cluster's workers can read it, who may not have its file."""
    name, grid = rule_and_grid(rule)
    return (grid is None and _native.definition_of(name)) or rule


@dataclass(frozen=True)
class Machine:
    """What a job may run on. The library reads these attributes."""

    engine: str = "auto"
    adapter: str | None = None
    threads: int | None = None
    max_memory: int | None = None
    nth_gpu: int = 0

    @classmethod
    def checked(
        cls, engine: str, adapter: str | None, threads: int | None, max_memory: int | None
    ) -> "Machine":
        if not isinstance(engine, str):
            raise TypeError(f"engine is a name such as 'cpu', not {engine!r:.60}")
        if not isinstance(adapter, str | None):
            raise TypeError(f"adapter is part of a GPU's name, not {adapter!r:.60}")
        return cls(
            engine,
            adapter,
            optional_whole("threads", threads, 1, MOST_THREADS),
            optional_whole("max_memory", max_memory),
        )

    def blueprint(
        self,
        size: Size | None = None,
        rule: str | None = None,
        topology: str | None = None,
    ) -> _native.Blueprint:
        """An empty world on this machine."""
        rule, grid = (None, None) if rule is None else rule_and_grid(rule)
        return _native.Blueprint(
            self,
            size=None if size is None else width_and_height(size),
            topology=None if topology is None else text("topology", topology, "torus"),
            rule=rule,
            grid=grid,
        )
