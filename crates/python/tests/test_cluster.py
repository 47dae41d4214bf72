"""Real clusters of two worker processes, on loopback."""

import os
import signal
import time

import pytest
from distributed import Client, LocalCluster

import torus_life as tl
from torus_life._cluster import _run_on_worker, run


@pytest.fixture(scope="module")
def client():
    settings = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **settings) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(tl._native, "cache_folder", lambda: tmp_path)
    return tmp_path / "unfinished"


def busy_workers(client):
    counts = client.run(lambda dask_worker: dask_worker.state.executing_count)
    return [address for address, count in counts.items() if count]


def test_a_census_equals_a_single_machines(client):
    search = {"root": "abc", "count": 2345, "first": 95, "symmetry": "D2_+1", "rule": "HighLife"}
    here = tl.census(**search)
    there = tl.census(**search, client=client)
    assert (there.soups, there.rows()) == (2345, here.rows())
    assert tl.census("abc", 0, client=client).soups == 0


@pytest.mark.parametrize(
    "sweep",
    [
        {"size": 16, "soups": [0.2, 0.5], "seeds": range(151), "until_stable": True},
        {
            "size": [8, 70],
            "rule": [f"B3/S{digits}" for digits in range(100, 189) if digits % 10 < 9],
            "seeds": [4],
        },
        {"rule": ["Life:K9*,9", "345/2/4:P9,9"], "seeds": [5, 1, 5], "lifespan": True},
        {"size": 16, "seeds": []},
    ],
)
def test_a_sweep_equals_a_single_machines(client, sweep):
    assert tl.sweep(**sweep, generations=500, client=client) == tl.sweep(**sweep, generations=500)


def test_a_search_for_rules_or_collisions_equals_a_single_machines(client):
    assert tl.find_rules("obo!", 5, client=client) == tl.find_rules("obo!", 5)
    assert tl.find_collisions(gliders=2, client=client) == tl.find_collisions(gliders=2)


def test_workers_on_one_machine_ask_for_different_gpus_and_use_one(client):
    def nth_gpu(machine, _report):
        return machine.nth_gpu

    machine = tl.World()._machine
    asked = [
        client.submit(_run_on_worker, nth_gpu, machine, workers=[worker], pure=False)
        for worker in client.nthreads()
    ]
    assert sorted(client.gather(asked)) == [0, 1]
    sweep = {"size": 20, "seeds": range(64), "generations": 30}
    assert tl.sweep(**sweep, engine="gpu", client=client) == tl.sweep(**sweep)


def test_an_error_on_a_worker_reaches_the_caller(client):
    with pytest.raises(RuntimeError, match="no adapter matches"):
        tl.census("abc", 10, adapter="no such card", client=client)


def test_a_piece_that_fails_is_tried_again(client, tmp_path):
    def fail_once(_machine, _report):
        if not (tmp_path / "failed").exists():
            (tmp_path / "failed").touch()
            raise RuntimeError("the card was reset")
        return "done"

    assert run(client, "test", "job", lambda _: [fail_once], 1, tl.World()._machine, len) == ["done"]
    assert (tmp_path / "failed").exists()


@pytest.mark.parametrize("ending", [KeyboardInterrupt, RuntimeError])
@pytest.mark.parametrize(
    "job",
    [
        lambda **more: tl.census("abc", 3000, **more).rows(),
        lambda **more: tl.sweep(size=16, seeds=range(300), generations=9, **more),
    ],
)
def test_the_same_call_goes_on_with_a_job_that_ended_early(client, cache, monkeypatch, job, ending):
    def end_half_way(done, total):
        if 2 * done >= total:
            raise ending

    with pytest.raises(ending), pytest.warns(UserWarning, match="the same call does the rest") as warned:
        job(client=client, progress=end_half_way)
    finished, pieces = (int(word) for word in str(warned[0].message).split()[:4:3])
    assert pieces <= 2 * finished + 2 < 2 * pieces
    tl.census("another job", 10, client=client)

    handed_out = []
    hand_out = client.map

    def counting(function, pieces, **settings):
        handed_out.extend(pieces)
        return hand_out(function, pieces, **settings)

    monkeypatch.setattr(client, "map", counting)
    assert job(client=client) == job()
    assert (len(handed_out), list(cache.iterdir())) == (pieces - finished, [])


def test_ctrl_c_frees_the_workers(client):
    def interrupt(*_):
        raise KeyboardInterrupt

    # The first piece ends at once, since the grid is empty, and the others never do.
    with pytest.raises(KeyboardInterrupt), pytest.warns(UserWarning, match="1 of the 2 pieces"):
        tl.sweep(
            size=200,
            rule="B2/S",
            soups=[0, 0.5],
            seeds=[1],
            generations=10**15,
            client=client,
            progress=interrupt,
        )
    deadline = time.monotonic() + 60
    while busy_workers(client):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_census_is_exact_when_a_worker_is_killed(client):
    count = 20_000
    process_of = client.run(os.getpid)
    killed = []

    def kill_a_busy_worker(done, _total):
        if not killed and (busy := busy_workers(client)):
            os.kill(process_of[busy[0]], signal.SIGKILL)
            killed.append((busy[0], done))

    there = tl.census("abc", count, client=client, progress=kill_a_busy_worker)
    [(victim, done_by_then)] = killed
    assert done_by_then < count and victim not in client.nthreads()
    assert (there.soups, there.rows()) == (count, tl.census("abc", count).rows())
