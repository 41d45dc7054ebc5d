"""The row function on Ray Data. Only this machine reads and writes files, so nodes need share no disk."""

import logging
import pickle
import socket
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, islice
from typing import Any

import submax
from submax.batch.rows import Job, Outcome
from submax.batch.run import Chunks, Run
from submax.compressor import has_own_model
from submax.errors import InputError, SubmaxError, needs_extra

with needs_extra("ray"):
    import pyarrow as pa  # type: ignore[import-untyped]
    import ray
    from ray.data.block import BlockMetadata

    from submax.batch.private_ray import private_ray

_CHUNKS_PER_TASK = 8
_PATIENCE = 5
"""Seconds to wait for a cluster's first answer."""


def on_ray(address: str, workers: int | None, job: Job) -> AbstractContextManager[Run]:
    """An empty address starts a Ray on this machine, for this run alone."""
    if "://" in address:
        raise InputError(
            f"Ray Data does not work through Ray Client ({address}): run this on a node of the cluster, "
            "with `--ray auto`"
        )
    return nullcontext(partial(_run, address, workers, job))


def _run(address: str, workers: int | None, job: Job, chunks: Chunks) -> Generator[Outcome, None, None]:
    """The work is tasks and not actors, as the tasks of a lost node move to the others, where its actors
    would wait for room. Ray reuses its worker processes, and each loads the model once.
    """
    try:
        _connect(address)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        context.target_max_block_size = 1  # each parcel is a block, and leaves as soon as it is read
        on_gpu = has_own_model(job.compressor.settings) and "GPU" in ray.cluster_resources()
        dataset = ray.data.read_datasource(_Parcels(chunks), num_cpus=0, override_num_blocks=1).map_batches(
            partial(_work, job, submax.__version__),
            batch_size=1,
            batch_format="pyarrow",
            compute=ray.data.TaskPoolStrategy(size=workers),
            num_cpus=1,
            num_gpus=int(on_gpu),
            max_calls=0,  # or Ray would end a worker that has a GPU after each task
        )
        for parcel in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from _unpack(parcel)
    except ray.exceptions.RayError as error:
        raise SubmaxError(f"Ray stopped ({_cause(error)}): run the same command again to resume") from error
    finally:
        ray.shutdown()


def _connect(address: str) -> None:
    host, _, port = address.rpartition(":")
    try:
        if port.isdigit():  # Ray retries for minutes. One try that does not tells us first whether to ask.
            socket.create_connection((host.strip("[]"), int(port)), _PATIENCE).close()
        with nullcontext() if address else private_ray():
            ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:  # Ray raises nothing narrower
        if not address:
            raise SubmaxError(
                f"Ray did not start ({_cause(error)}): try again, or leave out --ray"
            ) from error
        raise InputError(
            f"no Ray cluster answers at {address} ({_cause(error)}): run this on one of its nodes, "
            "with the HOST:PORT that `ray start` printed"
        ) from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


def _cause(error: Exception) -> str:
    """The last line of a message, which for Ray is often a whole traceback."""
    return str(error).strip().rpartition("\n")[2]


class _Parcels(ray.data.Datasource):
    """The rows, read by one task on this machine and pickled, as their cells share no Arrow type."""

    def __init__(self, chunks: Chunks) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._chunks = chunks

    @property
    def supports_distributed_reads(self) -> bool:
        return False

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *args: object, **options: object) -> list[ray.data.ReadTask]:
        unknown = BlockMetadata(num_rows=None, size_bytes=None, exec_stats=None, input_files=None)
        return [ray.data.ReadTask(self._read, unknown)]

    def _read(self) -> Iterator[pa.Table]:
        chunks = self._chunks()
        while rows := list(chain.from_iterable(islice(chunks, _CHUNKS_PER_TASK))):
            yield _pack(rows)


def _work(job: Job, version: str, parcel: pa.Table) -> pa.Table:
    if submax.__version__ != version:
        raise SubmaxError(f"a node has submax {submax.__version__}: install {version} on every node")
    return _pack(list(map(job, _unpack(parcel))))


def _pack(items: list[Any]) -> pa.Table:
    return pa.table({"parcel": pa.array([pickle.dumps(items)], pa.large_binary())})


def _unpack(table: pa.Table) -> Iterator[Any]:
    return chain.from_iterable(map(pickle.loads, table["parcel"].to_pylist()))
