"""Hands pieces of work to Dask, which schedules them and repeats those of a worker that dies.

Dask is an optional extra, so it is imported only once there is a client.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from ._arguments import Machine
from ._progress import Report

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")
Piece: TypeAlias = Callable[[Machine, Report | None], Result]

# Enough that the last piece, or one that is lost, is a small part of a thread's work.
PIECES_FOR_A_THREAD = 16
# Workers may not have started yet, as when they wait in Slurm's queue.
FEWEST_PIECES = 64


def check(client: object, machine: Machine) -> None:
    """Refuses what would otherwise fail inside Dask, or on every worker."""
    from distributed import Client

    if not isinstance(client, Client):
        raise TypeError(f"client is a Dask client, such as Client(cluster), not {type(client).__name__}")
    if client.status == "closed":
        raise ValueError("client has been closed")
    machine.blueprint()


def piece_size(client: "Client", total: int) -> int:
    """How many of `total` soups to put in one piece."""
    pieces = max(PIECES_FOR_A_THREAD * sum(client.nthreads().values()), FEWEST_PIECES)
    return max(-(-total // pieces), 1)


def as_they_finish(
    client: "Client", name: str, pieces: Sequence[Piece[Result]], machine: Machine
) -> Generator[tuple[int, Result], None, None]:
    """The number and the result of each piece. Closing the generator cancels the rest."""
    from distributed import as_completed

    futures = client.map(_run_on_worker, pieces, machine=machine, key=f"torus-life-{name}", pure=False)
    waiting = {future: number for number, future in enumerate(futures)}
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
