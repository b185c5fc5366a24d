"""Running a comparison's trials on a Dask cluster, whose workers have Glassnet installed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.data.options import DataOptions
from glassnet.data.packing import pack, unpack
from glassnet.errors import InputError
from glassnet.insight.comparison import Submit, run_trial
from glassnet.insight.comparison_candidates import Candidate
from glassnet.insight.comparison_results import Trial

CONNECT_SECONDS = 5
WORKER_SECONDS = 30  # how long a cluster may be without a worker at the start


@dataclass(frozen=True)
class Parcel:
    """A dataset on its way to the workers. Bundled data travels as its name."""

    source: bytes
    options: str
    validation: bytes | None


@contextmanager
def cluster_pool(data: Dataset, address: str) -> Iterator[Submit]:
    """Dask gives the trials of a lost worker to the others, and the seed makes them come out the same."""
    attached = data.validation_source
    packed = (pack(data.source), data.options.model_dump_json(), attached and pack(attached))
    with _connect(address) as client:
        parcel = client.submit(Parcel, *packed)  # a task, unlike scattered data, survives its worker
        pool = client.get_executor(pure=False)
        yield lambda candidate, seed: pool.submit(_run_unpacked, parcel, candidate, seed)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Give the address that `dask scheduler` prints."
        ) from None
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"The scheduler has no workers. Start some with: dask worker {address}") from None
    return client


@lru_cache(maxsize=1)
def _unpacked(parcel: Parcel) -> Dataset:
    validation = None if parcel.validation is None else unpack(parcel.validation)
    return unpack(parcel.source).dataset(DataOptions.model_validate_json(parcel.options), validation)


def _run_unpacked(parcel: Parcel, candidate: Candidate, seed: int) -> Trial | None:
    return run_trial(_unpacked(parcel), candidate, seed)
