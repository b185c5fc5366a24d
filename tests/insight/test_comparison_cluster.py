"""A real Dask scheduler and two worker processes, all on loopback."""

import subprocess
import sys

import pytest

import glassnet as gn
from tests.serving import environment

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, processes=False, **options) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0", f"--local-directory={tmp_path}"]
        workers = [subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=90)
            yield scheduler, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def scores_of(comparison):
    return [(result.candidate.label, [(t.seed, t.scores) for t in result.trials]) for result in comparison]


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster, tmp_path):
    scheduler, workers = cluster
    (file := tmp_path / "mine.csv").write_text(
        "a,b,c\n" + "".join(f"{n},{n % 7},{n % 7 * n}\n" for n in range(90))
    )
    table = gn.load(file)
    file.unlink()  # the workers must get the data from us
    study = {"hidden": [[2], [6, 6]], "seeds": 10, "epochs": 30}
    remote = gn.compare(table, scheduler=scheduler.scheduler_address, **study)
    assert scores_of(remote) == scores_of(gn.compare(table, **study))

    in_hand = []

    def kill_a_worker(comparison):
        if not in_hand:
            in_hand.extend(len(worker.processing) for worker in list(scheduler.scheduler.workers.values()))
            workers[0].kill()

    pairs = gn.load("greater-than")
    remote = gn.compare(pairs, scheduler=scheduler.scheduler_address, progress=kill_a_worker, **study)
    assert len(in_hand) == 2 and max(in_hand) > 0 and len(scheduler.scheduler.workers) == 1
    assert scores_of(remote) == scores_of(gn.compare(pairs, **study))


def test_an_address_that_is_none_is_refused():
    with pytest.raises(gn.InputError, match="No Dask scheduler answers at 'nonsense"):
        gn.compare(gn.load("xor"), [[2]], scheduler="nonsense://127.0.0.1")
