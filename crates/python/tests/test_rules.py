"""Rule tables, by name, from a file and from a function."""

import pickle

import numpy as np
import pytest

import torus_life as tl


def wireworld(cell, neighbours):
    return [0, 2, 3, 1 if neighbours.count(1) in (1, 2) else 3][cell]


def test_a_function_gives_the_rule_that_it_describes():
    rule = tl.make_rule("Wires", wireworld, 4, ignores_order=True)
    board = np.random.default_rng(1).integers(0, 4, (30, 70), dtype=np.uint8)
    assert np.array_equal(tl.step(board, 9, rule=rule), tl.step(board, 9, rule="WireWorld"))

    drift = tl.make_rule("Drift", lambda _, around: around[3], 4, neighbourhood="vonNeumann")
    assert np.array_equal(tl.step(board, 5, rule=drift), np.roll(board, 5, axis=1))


def test_a_world_keeps_its_definition(tmp_path):
    path = tmp_path / "Wires.rule"
    path.write_text(tl.make_rule("Wires", wireworld, 4, ignores_order=True))
    world = tl.World([[1, 3, 3, 0]], rule=f"{path}:P4,1")
    assert (world.rule, world.states, world.rule_definition) == ("Wires", 4, path.read_text())
    path.unlink()
    copy = pickle.loads(pickle.dumps(world))
    copy.advance(1)
    assert np.asarray(copy).tolist() == [[2, 1, 3, 0]]
    assert tl.World("wireworld-diodes").rule_definition is None


def test_a_bad_function_is_named_with_its_case():
    with pytest.raises(ValueError, match=r"next state of 2 among \(0, 0\)"):
        tl.make_rule("Bad", lambda cell, _: cell + 1, 3, neighbourhood="oneDimensional")
    with pytest.raises(ZeroDivisionError):
        tl.make_rule("Bad", lambda cell, _: 1 // cell, 3)
    with pytest.raises(ValueError, match="too large"):
        tl.make_rule("Vast", lambda cell, _: cell, 200)
