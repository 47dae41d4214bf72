"""Signals, threads, processes and progress."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import plain
import torus_life as tl

FOR_EVER = 10**15
# It never settles, so no engine can skip ahead.
CHAOS = "B2/S"


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job starts with SIGINT ignored, and Python leaves it so."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@contextmanager
def ctrl_c_from_another_thread():
    """Gives a progress function. The other thread can send the signal only if the GIL is free."""
    has_begun = threading.Event()
    thread = threading.Thread(target=lambda: has_begun.wait(60) and signal.raise_signal(signal.SIGINT))
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        yield lambda *_: has_begun.set()
    thread.join()


@pytest.mark.parametrize("method", ["advance", "advance_until_stable", "statistics"])
def test_ctrl_c_leaves_a_world_whole(method):
    world = tl.World.soup(200, rule=CHAOS)
    with ctrl_c_from_another_thread() as progress:
        getattr(world, method)(10**8, progress=progress)
    again = tl.World.soup(200, rule=CHAOS)
    again.advance(world.generation)
    assert 0 < world.generation < 10**8 and world.digest == again.digest


@pytest.mark.parametrize("shape", [(200, 200), (4, 30, 30), (4, 100, 100)])
def test_ctrl_c_leaves_an_array_untouched(shape):
    boards = plain.soup(shape)
    # A stack tells of whole boards, so there is no progress to wait for.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        tl.step(boards, FOR_EVER, CHAOS, out=boards)
    assert_array_equal(boards, plain.soup(shape))


@pytest.mark.parametrize(
    "job",
    [
        lambda progress: tl.census("abc", FOR_EVER, progress=progress),
        lambda progress: tl.sweep(size=300, seeds=range(10**5), generations=10**4, progress=progress),
        lambda progress: tl.verify(tl.World.soup(200), FOR_EVER, engine="cpu", progress=progress),
        lambda progress: tl.World.soup(200, rule=CHAOS).identify(FOR_EVER, progress=progress),
        lambda progress: tl.World.soup(200, rule=CHAOS).census(FOR_EVER, progress=progress),
        lambda progress: tl.World.soup(200, rule=CHAOS).animate(FOR_EVER, progress=progress),
    ],
)
def test_ctrl_c_stops_every_long_call_and_leaves_no_file(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ctrl_c_from_another_thread() as progress:
        job(progress)
    assert not list(tmp_path.iterdir())


def test_progress_ends_at_the_total(capsys):
    told = []
    tl.census("abc", 200, progress=lambda *position: told.append(position))
    assert told[-1] == (200, 200) and told == sorted(told)
    tl.World.soup(64).advance(500, progress=True)
    assert "100%" in capsys.readouterr().err


def test_a_world_that_is_used_from_its_own_progress_says_so():
    world = tl.World.soup(200, rule=CHAOS)
    with pytest.raises(RuntimeError, match="its own progress"):
        world.advance(FOR_EVER, progress=lambda *_: world.population)
    assert world.population > 0


def test_threads_take_turns_with_a_world():
    board = plain.soup((64, 64))
    world = tl.World(board)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(world.advance, [3] * 40))
    assert_array_equal(world.to_numpy(), plain.step(board, 120))


def test_a_slice_is_one_turn():
    def fill_rows(world, first):
        world[first::2, :] = 1

    with ThreadPoolExecutor(2) as pool:
        for _ in range(50):
            world = tl.World(size=256)
            list(pool.map(fill_rows, [world] * 2, [0, 1]))
            assert world.population == 256 * 256

        glider = tl.World("glider")
        flying = pool.submit(lambda: [glider.advance(40) for _ in range(300)])
        assert {int(glider.to_numpy().sum()) for _ in range(300)} == {5}
        flying.result()


def test_progress_ends_full_when_the_answer_comes_early():
    seen = []
    tl.World("r-pentomino").identify(progress=lambda *position: seen.append(position))
    assert seen[-1][0] == seen[-1][1] > 1103


INHERITED = []


def digests_after_a_fork():
    worlds = [INHERITED[0], tl.World.soup(2048)]
    for world in worlds:
        world.advance(50)
    return [world.digest for world in worlds]


def use_the_gpu():
    return tl.World.soup(64, engine="gpu").population


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    INHERITED.append(tl.World.soup(2048))
    use_the_gpu()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digests_after_a_fork).get(60) == digests_after_a_fork()
        with pytest.raises(RuntimeError, match="spawn it instead"):
            pool.apply_async(use_the_gpu).get(60)


def advance_the_last_inherited():
    INHERITED[-1].advance(1)


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_world_that_was_in_use_at_a_fork_is_refused_by_the_child():
    INHERITED.append(tl.World.soup(256, rule="Seeds"))
    is_running, may_end = threading.Event(), threading.Event()

    def hold(*_):
        is_running.set()
        may_end.wait()
        raise InterruptedError

    with ThreadPoolExecutor(1) as threads:
        threads.submit(INHERITED[-1].advance, FOR_EVER, progress=hold)
        try:
            assert is_running.wait(60)
            with (
                multiprocessing.get_context("fork").Pool(1) as pool,
                pytest.raises(RuntimeError, match="not whole"),
            ):
                pool.apply_async(advance_the_last_inherited).get(60)
        finally:
            may_end.set()


INHERITS_A_GPU_WORLD = """
import json, multiprocessing, os, pathlib, torus_life as tl

# The race is run, and then given to the card.
tl.World.soup(4096, threads=1).advance(8)
path = pathlib.Path(os.environ["XDG_CACHE_HOME"], "torus-life/engines.json")
races = json.loads(path.read_text())
for race in races.values():
    race["rates"]["gpu"] = 100 * race["rates"]["cpu"]
path.write_text(json.dumps(races))

worlds = {"auto": tl.World.soup(4096, threads=1), "gpu": tl.World.soup(64, engine="gpu")}
assert worlds["auto"].engine == "gpu"

def later(engine):
    try:
        worlds[engine].advance(20)
        return worlds[engine].digest
    except RuntimeError as error:
        return str(error)

with multiprocessing.get_context("fork").Pool(1) as pool:
    on_auto, on_gpu = pool.map_async(later, ["auto", "gpu"]).get(60)
assert (on_auto, worlds["auto"].engine) == (later("auto"), "gpu")
assert "spawn it instead" in on_gpu, on_gpu
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a software adapter, and XDG's folders")
def test_a_forked_process_can_use_a_world_that_auto_had_put_on_a_gpu(tmp_path):
    settings = {"TORUS_LIFE_MOCK_CARD": "0", "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", INHERITS_A_GPU_WORLD], env=os.environ | settings, check=True)


def test_the_installed_wheel_is_under_test_and_needs_no_dask():
    assert "site-packages" in Path(tl.__file__).parts
    assert tl.__version__ == version("torus-life")
    script = "import sys; sys.modules['distributed'] = None; import torus_life as tl; tl.census('abc', 1)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_first_call_imports_nothing():
    program = """
import sys, numpy as np, torus_life as tl
board, before = np.ones((8, 8), "int8"), set(sys.modules)
tl.step(board, 1, out=board)
assert set(sys.modules) == before, set(sys.modules) - before
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_stub_describes_the_native_module(tmp_path):
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "torus_life._native"], cwd=tmp_path, check=True)
