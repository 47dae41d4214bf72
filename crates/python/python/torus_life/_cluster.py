"""Hands pieces of work to Dask, which schedules them and repeats those that fail or whose worker dies.

Dask is an optional extra, so it is imported only once there is a client.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from ._arguments import Machine
from ._progress import Report
from ._unfinished import Unfinished

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")
Piece: TypeAlias = Callable[[Machine, Report | None], Result]

# Enough that the last piece, or one that is lost, is a small part of a thread's work.
PIECES_FOR_A_THREAD = 16
# Workers may not have started yet, as when they wait in Slurm's queue.
FEWEST_PIECES = 64
# A piece may fail for reasons of its worker's own, such as a card that was reset.
RETRIES = 3


def check(client: object, machine: Machine) -> None:
    """Refuses what would otherwise fail inside Dask, or on every worker."""
    from distributed import Client

    if not isinstance(client, Client):
        raise TypeError(f"client is a Dask client, such as Client(cluster), not {type(client).__name__}")
    if client.status == "closed":
        raise ValueError("client has been closed")
    machine.blueprint()


def piece_count(client: "Client") -> int:
    return max(PIECES_FOR_A_THREAD * sum(client.nthreads().values()), FEWEST_PIECES)


def piece_size(client: "Client", total: int) -> int:
    """How many of `total` soups to put in one piece."""
    return max(-(-total // piece_count(client)), 1)


def run(
    client: "Client",
    name: str,
    job: object,
    cut: Callable[[int], Sequence[Piece[Result]]],
    size: int,
    machine: Machine,
    note: Callable[[Result], object],
) -> list[Result]:
    """The results, in order, of the pieces that `cut` makes when it is given `size`. `note` sees each once.

    If this ends early, the finished pieces are kept for the next call whose `job` has the same `repr`.
    """
    state: Unfinished[Result] = Unfinished.of(job, size)
    pieces = cut(state.piece_size)
    left = {number: piece for number, piece in enumerate(pieces) if number not in state.results}
    try:
        for result in state.results.values():
            note(result)
        with closing(_as_they_finish(client, name, left, machine)) as results:
            for number, result in results:
                state.results[number] = result
                note(result)
    except BaseException:
        state.keep(len(pieces))
        raise
    state.forget()
    return [state.results[number] for number in range(len(pieces))]


def _as_they_finish(
    client: "Client", name: str, pieces: Mapping[int, Piece[Result]], machine: Machine
) -> Generator[tuple[int, Result], None, None]:
    """The number and the result of each piece. Closing the generator cancels the rest."""
    from distributed import as_completed

    futures = client.map(
        _run_on_worker,
        list(pieces.values()),
        machine=machine,
        key=f"torus-life-{name}",
        pure=False,
        retries=RETRIES,
    )
    waiting = dict(zip(futures, pieces, strict=True))
    try:
        for future in as_completed(futures):
            result = future.result()
            # Dask would compute it again if it were still wanted when its worker died.
            future.release()
            yield waiting.pop(future), result
    finally:
        for future in waiting:
            future.release()


def place_on_this_machine() -> int:
    """Numbers the workers of each host from 0, afresh for each piece since workers come and go."""
    from distributed import get_client, get_worker
    from distributed.comm.addressing import get_address_host

    own = get_worker().address
    neighbours = [
        other for other in get_client().nthreads() if get_address_host(other) == get_address_host(own)
    ]
    return sum(other < own for other in neighbours)


def _run_on_worker(piece: Piece[Result], machine: Machine) -> Result:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    # Dask cannot stop a task that has begun, but it does mark it.
    def stop_if_unwanted(_done: int, _total: int) -> None:
        if task.state == "cancelled":
            raise RuntimeError("nobody is waiting for this piece any more")

    # Dask runs a piece on each of a worker's threads.
    share = replace(machine, threads=machine.threads or 1, nth_gpu=place_on_this_machine())
    return piece(share, stop_if_unwanted)
