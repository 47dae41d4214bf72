"""The oracle: rules stepped in NumPy, with none of the package's code."""

import numpy as np


def soup(shape, seed=1, states=2):
    random = np.random.default_rng(seed)
    return ((random.random(shape) < 0.4) * random.integers(1, states, shape)).astype(np.uint8)


def surrounded(alive, topology, reach):
    """The boards, with what lies beyond their edges."""
    untouched = [(0, 0)] * (alive.ndim - 2)
    if topology == "klein":
        flipped = alive[..., ::-1]
        taller = np.concatenate([flipped[..., -reach:, :], alive, flipped[..., :reach, :]], axis=-2)
        return np.pad(taller, [*untouched, (0, 0), (reach, reach)], "wrap")
    mode = {"torus": "wrap", "plane": "constant"}[topology]
    return np.pad(alive, [*untouched, (reach, reach), (reach, reach)], mode)


def step(boards, generations=1, birth=(3,), survival=(2, 3), states=2, topology="torus", reach=1):
    boards = np.array(boards, dtype=int)
    height, width = boards.shape[-2:]
    offsets = range(2 * reach + 1)
    for _ in range(generations):
        alive = (boards == 1).astype(int)
        around = surrounded(alive, topology, reach)
        neighbours = sum(around[..., y : y + height, x : x + width] for y in offsets for x in offsets) - alive
        lives = (boards == 0) & np.isin(neighbours, birth) | (boards == 1) & np.isin(neighbours, survival)
        boards = np.where(lives, 1, np.where(boards == 0, 0, (boards + 1) % states))
    return boards
