"""What `World.identify` and `verify` have to say."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ._counts import CensusRow
from ._pickling import Record


class Displacement(NamedTuple):
    """How far right and down a ship goes in a period."""

    x: int
    y: int


@dataclass(frozen=True, kw_only=True)
class Identity(Record):
    """What a pattern is. Whatever does not apply is None.

    kind              "empty", "still-life", "oscillator", "spaceship", "settles", "linear-growth", or
                      "unknown" if nothing was proved within the limit.
    period            Of an oscillator, a ship or a growing pattern, and 1 for a still life.
    displacement      Of a ship, in a period.
    apgcode           Catagolue's name for a still life, an oscillator or a ship.
    lifespan          The generations that it takes to settle.
    final_population  Its population then, with the ships that have escaped.
    objects           What it settles into, as the rows of a census.
    min_rule          The least isotropic rule under which a periodic object evolves just as it does now.
    max_rule          The greatest.
    ships, gliders    How many a synthesis takes: of any kind, and gliders.
    from_infinity     Whether they can have come from infinitely far away, without meeting on the way.
    generations       How long it was followed for.

    name, speed, mod, heat, volatility and symmetry are as LifeWiki defines them.
    """

    kind: str
    period: int | None
    displacement: Displacement | None
    apgcode: str | None
    lifespan: int | None
    final_population: int | None
    name: str | None
    speed: str | None
    mod: int | None
    heat: float | None
    volatility: float | None
    symmetry: str | None
    generations: int
    objects: list[CensusRow] | None = field(default=None, hash=False)
    min_rule: str | None = None
    max_rule: str | None = None
    ships: int | None = None
    gliders: int | None = None
    from_infinity: bool | None = None

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if value is not None)
        return f"Identity({', '.join(fields)})"


class Mismatch(NamedTuple):
    """A cell in a generation. As in files, a grid is centred on (0, 0)."""

    generation: int
    x: int
    y: int


@dataclass(frozen=True, kw_only=True)
class Verdict(Record):
    """What `verify` found. It is true if the engines agree.

    mismatch     The first cell on which they differ.
    failed_case  The case of the suite that has that cell.
    cases        How many cases were run.
    adapter      The GPU that was used, if one was.
    """

    ok: bool
    mismatch: Mismatch | None
    failed_case: str | None
    cases: int
    adapter: str | None

    def __bool__(self) -> bool:
        return self.ok
