import copy
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import plain
import torus_life as tl

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("engine", ["auto", "cpu", "gpu", "reference"])
def test_a_world_advances_as_numpy_does(engine):
    board = plain.soup((33, 70))
    world = tl.World(board, engine=engine)
    world.advance(1e2)
    expected = plain.step(board, 100)
    assert_array_equal(world.to_numpy(), expected)
    assert (world.generation, world.population, world.size) == (100, expected.sum(), (70, 33))
    assert world.engine == engine.replace("auto", "cpu")
    assert (world.adapter is not None) == (engine == "gpu")


def test_a_soup_has_the_digest_that_every_release_promises():
    world = tl.World.soup((333, 201), 0.375, seed=7)
    assert (world.population, world.digest) == (25_071, "9cc6f11272c959bb")


def test_hashlife_goes_past_what_numpy_counts():
    world = tl.World("glider", engine="hashlife")
    world.advance(4 * 10**17)
    assert world.bounding_box == np.s_[10**17 : 10**17 + 3, 10**17 : 10**17 + 3]
    assert (world.to_numpy().tolist(), world.digest, world.size) == (GLIDER, None, None)
    assert tl.World("block").statistics(2**63, every=2**62).generation.tolist() == [0, 2**62, 2**63]


@pytest.mark.parametrize(
    ("topology", "grid"),
    [
        ("torus", "T3,3"),
        ("plane", "P3,3"),
        ("klein", "K3*,3"),
        ("cross", "C3,3"),
        ("sphere", "S3"),
        ("tube", "T0,3"),
        ("strip", "P0,3"),
        ("unbounded", None),
    ],
)
def test_an_array_keeps_its_indices_on_every_grid(topology, grid):
    world = tl.World(GLIDER, topology=topology)
    assert (world.topology, world.grid) == (topology, grid)
    assert world[0:3, 0:3].tolist() == np.asarray(world).tolist() == GLIDER
    assert world.bounding_box == np.s_[0:3, 0:3]


def test_an_array_is_centred_on_a_larger_grid():
    assert tl.World(GLIDER, size=(9, 5)).bounding_box == np.s_[1:4, 3:6]
    assert tl.World(GLIDER, rule="HighLife:P9,5").bounding_box == np.s_[1:4, 3:6]


def test_slices_read_and_write_as_those_of_an_array_do():
    random = np.random.default_rng(1)

    def index(side):
        ends = [random.choice([None, int(random.integers(-side, side + 1))]) for _ in range(2)]
        step = random.choice([None, 1, 2, -1, -3])
        return int(random.integers(-side, side)) if random.random() < 0.2 else slice(*ends, step)

    def crosses_zero(part):
        return isinstance(part, slice) and part.stop is not None and (part.start or 0) < 0 <= part.stop

    board = plain.soup((9, 70), states=4)
    world = tl.World(board, rule="345/2/4")
    for turn in range(300):
        key = (index(9), index(70))
        if board[key].size == 0 and any(map(crosses_zero, key)):
            continue
        assert_array_equal(world[key], board[key])
        world[key] = board[key] = plain.soup(board[key].shape, turn, 4) if turn % 3 else turn % 4
        assert_array_equal(world.to_numpy(), board)


def test_on_the_unbounded_plane_indices_are_coordinates():
    world = tl.World()
    assert world.to_numpy().shape == (0, 0) and world.bounding_box is None
    world[-12:-9, -1:2] = GLIDER
    assert (world[-12, 0], world[-12, -1], world.population) == (1, 0, 5)
    assert world[:-10, 0:].tolist() == [[1, 0], [0, 1]]
    assert world[::-1, :].tolist() == GLIDER[::-1]


@pytest.mark.parametrize(
    ("key", "cells", "error", "message"),
    [
        (np.s_[0:9, 0:3], 1, IndexError, "y = 9 is outside a side of 8"),
        (np.s_[0, 8], 1, IndexError, "x = 8"),
        (np.s_[0:2, 0:2], GLIDER, ValueError, r"shape \(3, 3\) do not fit"),
        (np.s_[0, 0:2], [1, 2], ValueError, r"at \[1\] is 2"),
        (3, 1, TypeError, "two indices"),
    ],
)
def test_a_bad_write_changes_nothing(key, cells, error, message):
    world = tl.World.soup(8)
    digest = world.digest
    with pytest.raises(error, match=message):
        world[key] = cells
    assert world.digest == digest


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize("extension", ["rle", "rle.gz", "mc", "cells", "lif", "lif106", "pbm", "npy"])
def test_every_format_is_written_and_read(extension, tmp_path):
    path = tmp_path / f"glider.{extension}"
    tl.World("glider").save(path)
    assert tl.World(path).to_numpy().tolist() == tl.World(str(path)).to_numpy().tolist() == GLIDER


def test_text_keeps_the_rule_the_grid_and_the_generation():
    world = tl.World.soup((30, 20), rule="Star Wars:K30*,20")
    world.advance(5)
    again = tl.World.parse(world.to_rle())
    assert (again.rule, again.states, again.grid, again.generation) == ("345/2/4", 4, "K30*,20", 5)
    assert again.digest == world.digest


def test_a_rule_overrides_one_that_is_not_known(tmp_path):
    path = tmp_path / "odd.rle"
    path.write_text("x = 3, y = 1, rule = Unheard\n3o!")
    assert tl.World(path, rule="HighLife").rule == "B36/S23"


def test_marks_are_kept_unless_another_rule_is_given():
    text = "x = 3, y = 1, rule = LifeHistory\nABF!"
    marked = tl.World.parse(text)
    assert marked.to_numpy().tolist() == [[1, 2, 6]]
    for converted in tl.World.parse(text, rule="Life"), tl.World(marked, rule="Life"):
        assert converted.to_numpy().tolist() == [[1]]


def test_a_warning_points_at_its_caller():
    with pytest.warns(UserWarning, match="no closing") as caught:
        tl.World.parse("x = 3, y = 1\n3o")
    assert caught[0].filename == __file__


def test_what_a_format_loses_is_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="cannot hold the rule B36/S23"):
        tl.World("glider", rule="HighLife").save(tmp_path / "glider.cells")


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: tl.World("missing.rle"), FileNotFoundError, "missing.rle"),
        (lambda: tl.World("glidder"), ValueError, "did you mean 'glider'"),
        (lambda: tl.World("3o!"), ValueError, "World.parse"),
        (lambda: tl.World.parse("x = 3, y = 1\n3o%!"), ValueError, "text:2"),
        (lambda: tl.World.parse(gzip.compress(b"3o!")[:-9]), ValueError, "text"),
        (lambda: tl.World("glider", size=9, topology="unbounded"), ValueError, "only a soup"),
        (lambda: tl.World([[[1]]]), ValueError, "shape is"),
        (lambda: tl.World(GLIDER, size=2), ValueError, "does not fit"),
        (lambda: tl.World(size="big"), TypeError, "a size is"),
        (lambda: tl.World(size=2**30), MemoryError, "memory"),
        (lambda: tl.World.soup(4096, max_memory=1000), MemoryError, "limit"),
        (lambda: tl.World.soup(8, 1.5), ValueError, "1.5"),
        (lambda: tl.World.soup(8, adapter="no such card"), RuntimeError, "no adapter matches"),
        (lambda: tl.World()[0 : 2**40, 0 : 2**40], MemoryError, "memory"),
        (lambda: tl.World("glider").save("missing/glider.rle"), FileNotFoundError, "missing"),
        (lambda: tl.World("glider").save("glider.doc"), ValueError, "no pattern format"),
        (lambda: tl.World("glider").statistics(2**62), MemoryError, "rows of statistics"),
        (lambda: tl.World("glider").picture(theme="beige"), ValueError, "beige"),
        (lambda: tl.step(tl.World("glider")), TypeError, "use advance"),
        (lambda: tl.step(np.zeros((99, 64, 64)), max_memory=1), MemoryError, "99 boards"),
        (lambda: tl.World(size=9)[-2:2, 0], IndexError, "y = -2:2 picks nothing"),
        (lambda: tl.World()[-(2**62) : 2**62, 0], IndexError, "the limit of 2"),
        (lambda: tl.World("glider").picture(region=(0, 0, 3, 3)), ValueError, "two slices"),
        (lambda: tl.World(topology=3), TypeError, "topology is text"),
        (lambda: tl.census(3, 3), TypeError, "root is text"),
        (lambda: tl.census("a", 3, client="here"), TypeError, "client is a Dask client"),
        (lambda: tl.sweep(size=8, seeds=100, generations=1), TypeError, "a list or a range"),
    ],
)
def test_errors_have_the_usual_types(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


@pytest.mark.parametrize("duplicate", [tl.World, tl.World.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    world = tl.World.soup(20)
    world.advance(3)
    other = duplicate(world)
    other.advance(4)
    assert (world.generation, other.generation) == (3, 7)
    assert_array_equal(other.to_numpy(), plain.step(world.to_numpy(), 4))


@pytest.mark.parametrize("grid", [{"size": (999, 700)}, {"topology": "tube", "size": 50}, {}])
def test_a_copy_of_scattered_cells_has_them_in_their_places(grid):
    world = tl.World("glider", **grid)
    world[-5, -300] = 1
    other = world.copy()
    assert (other.grid, other.bounding_box) == (world.grid, world.bounding_box)
    assert_array_equal(other.to_numpy(), world.to_numpy())


def test_statistics_are_the_populations_along_the_way():
    board = plain.soup((20, 30))
    world = tl.World(board)
    statistics = world.statistics(11, every=3)
    expected = [plain.step(board, generation).sum() for generation in (0, 3, 6, 9)]
    assert statistics.generation.tolist() == [0, 3, 6, 9] and world.generation == 11
    assert statistics.population.tolist() == expected
    assert pd.DataFrame(statistics).density.tolist() == [count / 600 for count in expected]
    assert np.isnan(tl.World("glider").statistics(1).density).all()


def test_a_world_stops_where_its_cycle_begins():
    world = tl.World("diehard")
    assert (world.advance_until_stable(100), world.generation) == (None, 100)
    assert (world.advance_until_stable(1000), world.generation, world.population) == (1, 130, 0)


def test_a_notebook_gets_a_picture_of_the_cells():
    board = plain.soup((10, 20))
    image = Image.open(io.BytesIO(tl.World(board)._repr_png_())).convert("L")
    scale = image.width // 20
    assert_array_equal(np.asarray(image)[scale // 2 :: scale, scale // 2 :: scale] > 100, board)


def test_an_animation_has_a_frame_for_each_generation(tmp_path):
    board = plain.soup((10, 20))
    world = tl.World(board)
    animation = world.animate(4, scale=1, region=np.s_[2:9, 5:])
    animation.save(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as film:
        assert film.n_frames == 5
        for generation in range(5):
            film.seek(generation)
            assert_array_equal(np.asarray(film.convert("L")) > 100, plain.step(board, generation)[2:9, 5:])
    assert "data:image/gif;base64,R0lGOD" in animation._repr_html_()
    assert world.generation == 0


def test_a_rule_that_is_given_replaces_one_in_the_text_that_is_not_known():
    assert tl.World.parse("x = 3, y = 1, rule = Unheard\n3o!", rule="HighLife").rule == "B36/S23"


def test_credit_is_kept_until_a_cell_is_written_unless_it_has_been_set():
    gun = tl.World("gosper-glider-gun")
    gun.advance(30)
    assert (gun.name, gun.author) == ("Gosper glider gun", "Bill Gosper, 1970")
    gun.name = "Mine"
    gun.comments = "one\ntwo"
    gun[-5, -5] = 1
    assert "#N Mine\n#C one\n#C two\nx = " in gun.to_rle()
    assert tl.World.parse(gun.to_rle()).comments == "one\ntwo"
    with pytest.raises(TypeError, match="author is text"):
        gun.author = 5


def test_a_still_can_be_svg_and_a_film_can_zoom_or_be_a_video(tmp_path):
    world = tl.World("glider")
    world.save(tmp_path / "glider.svg")
    assert "<title>glider</title>" in (tmp_path / "glider.svg").read_text()
    film = Image.open(io.BytesIO(world.animate(4, zoom_to=np.s_[-40:40, -40:40]).data))
    first = np.count_nonzero(np.array(film))
    film.seek(4)
    assert first > 10 * np.count_nonzero(np.array(film.convert("L")) > 100) > 0
    assert world.animate(4, format="mp4").data[4:8] == b"ftyp"
    with pytest.raises(ValueError, match="format is one of 'png', 'svg'"):
        world.picture(format="gif")
