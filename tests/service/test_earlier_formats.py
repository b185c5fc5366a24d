"""Work that was stored by each format version still opens whole, and predicts and trains as it did."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import glassnet as gn
from glassnet.experiment.file import FORMAT_VERSION
from glassnet.service.identity import new_token
from glassnet.service.live.benches import Benches
from glassnet.service.live.snapshots import experiment_of
from glassnet.service.services import DATABASE_FILE
from glassnet.storage.backup import restore
from tests.fixtures.make import observed
from tests.stores import PASSWORD


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request):
    return Path(__file__).parents[1] / "fixtures" / f"format-{request.param}"


@pytest.fixture
def recorded(folder):
    return json.loads((folder / "recorded.json").read_text(encoding="utf-8"))


def check(experiment, expected):
    found = observed(experiment)
    assert found["facts"] == expected["facts"]
    for name, numbers in expected["numbers"].items():
        np.testing.assert_allclose(found["numbers"][name], numbers, rtol=1e-3, atol=1e-4, err_msg=name)


def test_the_experiment_files(folder, recorded):
    for name, expected in recorded["experiments"].items():
        check(gn.Experiment.open(folder / f"{name}.glassnet"), expected)


@pytest.fixture(params=["opened in place", "restored"])
def earlier(request, folder, make_services, tmp_path):
    (old := tmp_path / "old").mkdir()
    file = Path(shutil.copy(folder / DATABASE_FILE, old))
    if request.param == "opened in place":
        return make_services(data_dir=old, database_url=None)
    restore((services := make_services()).database, file)
    return services


def test_the_database(earlier, recorded):
    expected = recorded["experiments"]
    user, datasets = earlier.accounts.log_in(new_token(), "Ada", PASSWORD), earlier.datasets
    assert {e.name: datasets.open(user, e.id).hash for e in datasets.list(user)} == recorded["datasets"]
    assert [entry.name for entry in datasets.list(new_token())] == ["flats"]

    saved = {entry.name: entry.id for entry in earlier.experiments.list(user)}
    for name in expected:
        check(experiment_of(earlier.experiments.open(user, saved[name])[0]), expected[name])
    check(experiment_of(earlier.links.open(recorded["link"])[0]), expected["table"])
    with closing(Benches(earlier.drafts, 1)) as benches:
        bench = benches.resume(user, "tab")
        assert (bench.desk.tab, bench.desk.shown) == ("Notes", {"log"})
        check(bench.experiment, expected["items"])
