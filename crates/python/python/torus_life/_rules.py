"""Rule tables that are made from Python."""

from collections.abc import Callable

from . import _native
from ._arguments import text, whole


def make_rule(
    name: str,
    function: Callable[[int, tuple[int, ...]], int],
    states: int,
    *,
    neighbourhood: str = "Moore",
    ignores_order: bool = False,
) -> str:
    """The text of a rule file in which `function(cell, neighbours)` is a cell's next state.

    The text serves wherever a rule does, runs on every engine, and can be saved as NAME.rule for Golly.

    `neighbourhood` is "Moore", "vonNeumann", "hexagonal" or "oneDimensional". The neighbours go clockwise
    from the north, or from west to east. The function is called once for each case, and more than about five
    million are refused. With `ignores_order` the neighbours come sorted, and there are far fewer cases.
    """
    count = whole("states", states, 2, 256)

    def checked(cell: int, neighbours: tuple[int, ...]) -> int:
        state = function(cell, neighbours)
        if type(state) is int and 0 <= state < count:
            return state
        # NumPy's booleans are no integers, but they are the natural answer with two states.
        number = bool(state) if getattr(state, "dtype", None) == "bool" else state
        return whole(f"the next state of {cell} among {neighbours}", number, most=count - 1)

    kind = text("neighbourhood", neighbourhood, "Moore")
    return _native.make_rule(text("name", name, "MyRule"), count, kind, bool(ignores_order), checked)
