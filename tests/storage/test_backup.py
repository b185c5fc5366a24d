import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from glassnet.errors import InputError
from glassnet.service.identity import new_token
from glassnet.storage.backup import back_up, restore
from tests.stores import PASSWORD, register, rows, snapshot, source

FIRST_FORMAT = Path(__file__).parents[1] / "fixtures" / "format-1" / "glassnet.sqlite"


def test_a_backup_taken_amid_saves_restores_one_consistent_moment(services, make_services, tmp_path):
    token, done, file = register(services, "Ada"), threading.Event(), tmp_path / "backup"
    link = services.links.create(token, snapshot(sources=[source("shared")]))
    services.drafts.save(token, "tab", snapshot("1", sources=[source(seed=1)]))

    def keep_saving():
        seed = 1
        while not done.is_set():
            seed += 1
            services.drafts.save(token, "tab", snapshot(str(seed), sources=[source(seed=seed)]))

    with ThreadPoolExecutor() as pool:
        saving = pool.submit(keep_saving)
        try:
            back_up(make_services().database, file)
        finally:
            done.set()
        saving.result()

    restored = make_services(data_dir=tmp_path / "elsewhere", database_url=None)
    restore(restored.database, file)
    draft, _ = restored.drafts.open(restored.accounts.log_in(new_token(), "Ada", PASSWORD), "tab")
    assert draft.sources[0].hash == source(seed=int(draft.name)).hash
    assert restored.links.open(link)[0].sources[0].about.name == "shared"
    assert [path.name for path in tmp_path.glob("backup*")] == ["backup"]


def test_the_secret_is_one_installs_own_and_moves_with_its_backup(services, make_services, tmp_path):
    elsewhere = make_services(data_dir=tmp_path / "elsewhere", database_url=None)
    assert services.secret() == make_services().secret() != elsewhere.secret()
    back_up(services.database, tmp_path / "backup")
    restore(elsewhere.database, tmp_path / "backup")
    assert elsewhere.secret() == services.secret()


def test_nothing_is_overwritten_unasked(services, tmp_path):
    file = tmp_path / "backup"
    register(services, "Ada")
    back_up(services.database, file)
    register(services, "Bob")
    with pytest.raises(InputError, match="exists already"):
        back_up(services.database, file)
    with pytest.raises(InputError, match="Cannot write"):
        back_up(services.database, tmp_path / "no such folder" / "backup")
    with pytest.raises(InputError, match="--replace"):
        restore(services.database, file)
    assert len(services.admin.users()) == 2
    restore(services.database, file, replace=True)
    assert [user.name for user in services.admin.users()] == ["Ada"]


@pytest.mark.parametrize(
    "damage", [lambda whole: b"", lambda whole: b"text" * 99, lambda whole: whole[:20_000]]
)
def test_a_damaged_backup_is_refused_and_replaces_nothing(services, tmp_path, damage):
    register(services, "Bob")
    file = tmp_path / "backup"
    file.write_bytes(damage(FIRST_FORMAT.read_bytes()))
    with pytest.raises(InputError, match="damaged or is not a backup"):
        restore(services.database, file, replace=True)
    assert len(rows(services, "owners")) == 1
