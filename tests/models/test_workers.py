"""Jobs on threads and on a real Dask cluster on loopback."""

import os
import signal
import threading

import pandas as pd
import pytest

from sociometer.models import InputError, fit, recover, simulate
from sociometer.models.fitting.workers import Stopped, checkpoint, dask_executor, map_jobs


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None) as made:
        yield made


def test_a_cluster_gives_identical_results_and_survives_the_loss_of_a_worker(cluster):
    trials, killed = simulate(participants=24, trials=60, vary=True), []

    def lose_a_worker(done, total):
        if done >= 2 and not killed:
            killed.append((done, cluster.workers[0].pid))
            os.kill(killed[0][1], signal.SIGTERM)

    with dask_executor(cluster.scheduler_address) as client:
        there = fit(trials, ["belief", "associative"], executor=client, progress=lose_a_worker)
        options = {"participants": 3, "trials": 40, "network": "stand-in"}
        recovered = recover(["base", "mixture"], executor=client, **options)
        assert killed[0][0] < 24
        assert killed[0][1] not in client.run(os.getpid).values()
    pd.testing.assert_frame_equal(there, fit(trials, ["belief", "associative"]), check_exact=True)
    pd.testing.assert_frame_equal(recovered, recover(["base", "mixture"], **options), check_exact=True)


def test_cancelling_on_a_cluster_keeps_those_finished(cluster):
    trials, cancel = simulate(participants=150, trials=60), threading.Event()
    with dask_executor(cluster.scheduler_address) as client:
        some = fit(trials, executor=client, cancel=cancel, progress=lambda done, total: done and cancel.set())
    assert 0 < len(some) < 150
    assert some["bic"].notna().all()


def test_cancelling_ends_a_job_that_is_under_way():
    cancel, ended = threading.Event(), threading.Event()

    def endless(item):
        cancel.set()
        try:
            for _ in range(3000):
                ended.wait(0.01)
                checkpoint()
        except Stopped:
            ended.set()

    assert map_jobs(endless, [1], cancel=cancel) == [None]
    assert ended.wait(30)


def test_ctrl_c_in_python_warns_that_the_result_is_partial():
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.warns(UserWarning, match="Interrupted"):
        results = map_jobs(str, range(100), jobs=1, progress=interrupt)
    assert results[0] == "0"
    assert results[-1] is None


def test_no_workers_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        map_jobs(str, [1], jobs=0)
