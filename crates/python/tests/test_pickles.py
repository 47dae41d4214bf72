import pickle
import pickletools
from dataclasses import replace
from pathlib import Path

import pytest

import torus_life as tl

FIXTURES = Path(__file__).with_name("fixtures")


def advanced(world, generations):
    world.advance(generations)
    return world


def things():
    """What `fixtures/v1.pickle` holds. That file is never made again."""
    return {
        "dense": advanced(tl.World.soup((21, 10), seed=3), 7),
        "sparse": advanced(tl.World("glider", size=1000, topology="klein"), 9),
        "far": advanced(tl.World("glider"), 10**18),
        "states": advanced(tl.World.soup(9, rule="345/2/4", topology="unbounded"), 5),
        "marks": advanced(tl.World("r-pentomino", size=20, rule="LifeHistory"), 5),
        "blinking": advanced(tl.World.soup(9, rule="B03/S23"), 3),
        "tube": advanced(tl.World.soup(9, topology="tube"), 3),
        "empty": tl.World(),
        "census": tl.census("abc", 3),
        "ash": tl.World("r-pentomino").census(),
        "identity": tl.World("glider").identify(),
        "verdict": tl.verify(tl.World.soup(9), engine="cpu", inject_fault=(1, 2, 3)),
        "picture": tl.Picture(format="png", data=b"\x89PNG"),
    }


def facts(thing):
    if isinstance(thing, tl.World):
        cells = thing.to_numpy().tolist()
        return thing.rule, thing.states, thing.grid, thing.generation, thing.bounding_box, cells
    if isinstance(thing, tl.Census):
        return thing.soups, thing.rows()
    return thing


@pytest.mark.parametrize("source", ["now", "v1"])
def test_pickles_give_back_what_went_in(source):
    expected = things()
    data = pickle.dumps(expected) if source == "now" else (FIXTURES / "v1.pickle").read_bytes()
    if source == "v1":
        assert expected["identity"].min_rule == "B3aijn/S2ae3jnr"
        expected["identity"] = replace(expected["identity"], min_rule=None, max_rule=None)
    opened = pickle.loads(data)
    assert opened.keys() == expected.keys()
    for name, thing in opened.items():
        assert facts(thing) == facts(expected[name]), name


def test_pickles_name_no_private_module():
    texts = [text for _, text, _ in pickletools.genops(pickle.dumps(things())) if isinstance(text, str)]
    assert {text for text in texts if text.startswith("torus_life")} == {"torus_life"}


def test_a_pickle_from_a_later_release_is_refused():
    data = pickle.dumps(tl.World("glider"), protocol=2)
    later = data.replace(b"K\x01", b"K\x02", 1)
    with pytest.raises(ValueError, match="version 2, and needs a later torus-life"):
        pickle.loads(later)
