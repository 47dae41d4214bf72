"""Conway's Game of Life and the rules like it: NumPy in, NumPy out.

    board = torus_life.step(board, 1000)         # arrays
    world = torus_life.World("acorn")            # files, the unbounded plane, pictures
    torus_life.census(root="abc", count=10_000)  # many soups, here or on a Dask cluster
    torus_life.find_collisions("pulsar", 3)      # the gliders that make it, as find_rules finds its rules

Sizes are (width, height), and arrays are indexed [y, x]. These arguments mean the same everywhere:

rule        Any spelling that Golly has, such as "B36/S23", "HighLife" or "345/2/4", perhaps with a grid
            after it, as in "B3/S23:K30*,20". Or a rule table: its name, such as "WireWorld", the
            path of its .rule file, or the text of one, as `make_rule` gives.
topology    "torus", "plane", "klein", "cross", "sphere", "tube", "strip" or "unbounded".
engine      "auto", "cpu", "gpu", "hashlife" or "reference". One that is named is used, or the call fails.
adapter     The GPU whose name contains this text, or its number in `torus-life adapters`, as "1".
threads     The most threads to use, instead of one for each core.
max_memory  The most bytes to hold cells in. Past that is a MemoryError.
progress    True for a bar, or a function of what is done and the total.

Long calls release the GIL, and stop on Ctrl+C.
"""

from ._counts import Census, CensusRow
from ._find import Collision, RuleSolution, find_collisions, find_rules
from ._native import VERSION as _VERSION
from ._pictures import Picture
from ._results import Displacement, Identity, Mismatch, Verdict
from ._rules import make_rule
from ._search import census
from ._step import step
from ._sweep import SweepRow, sweep
from ._verify import verify
from ._world import World

__all__ = [
    "Census",
    "CensusRow",
    "Collision",
    "Displacement",
    "Identity",
    "Mismatch",
    "Picture",
    "RuleSolution",
    "SweepRow",
    "Verdict",
    "World",
    "census",
    "find_collisions",
    "find_rules",
    "make_rule",
    "step",
    "sweep",
    "verify",
]
__version__ = _VERSION

# Pickles name a class by its module, and must outlive the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
