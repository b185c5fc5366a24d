import io
import re
from pathlib import Path

import pytest
import typer

from glassnet.cli import app
from glassnet.service.config import Config
from glassnet.service.identity import new_token
from glassnet.service.refusals import LoggedOut
from glassnet.web import server
from tests.stores import register, source


@pytest.fixture
def teacher(glassnet, database_url):
    return lambda *arguments: glassnet(*arguments, "--database-url", database_url)


@pytest.fixture(autouse=True)
def keep_out_of_the_real_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("GLASSNET_DATA_DIR", str(tmp_path))


def test_a_teacher_adds_lists_resets_and_removes_users(teacher, services):
    _, password, _ = teacher("users", "add", "Ada")
    token = services.accounts.log_in(new_token(), "Ada", password.strip())
    assert re.fullmatch(r"Ada +0\.0 MB  \d{4}-.*\n", teacher("users", "list")[1])
    _, password, _ = teacher("users", "reset", "ada")
    with pytest.raises(LoggedOut):
        services.accounts.who(token)
    services.accounts.log_in(new_token(), "Ada", password.strip())
    assert teacher("users", "remove", "Ada", "--yes")[0] == 0
    status, output, error = teacher("users", "reset", "Ada")
    assert (status, output) == (2, "") and re.fullmatch("No user is named 'Ada'.*\n", error)


def test_removing_asks_first_but_only_about_a_user_who_exists(teacher, services, monkeypatch):
    register(services, "Ada")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    status, _, error = teacher("users", "remove", "Eda")
    assert status == 2 and re.fullmatch("No user is named 'Eda'.*\n", error)
    assert "Delete ada and all their work?" in teacher("users", "remove", "ada")[2]
    assert [user.name for user in services.admin.users()] == ["Ada"]


def test_a_teacher_removes_public_datasets_only(teacher, services):
    token = register(services, "Ada")
    services.datasets.save(token, None, source("Rude"), public=True)
    services.datasets.save(token, None, source("mine"))
    assert [teacher("remove-dataset", name)[0] for name in ("rude", "mine")] == [0, 2]
    assert [entry.name for entry in services.datasets.list(token)] == ["mine"]


def test_backup_and_restore(teacher, glassnet, services, tmp_path):
    register(services, "Ada")
    assert teacher("backup", tmp_path / "monday")[0] == 0
    assert glassnet("restore", tmp_path / "monday", "--data-dir", tmp_path / "new")[0] == 0
    assert glassnet("users", "list", "--data-dir", tmp_path / "new")[1].startswith("Ada")


def test_a_mistyped_data_folder_is_not_backed_up_as_an_empty_one(glassnet, tmp_path):
    status, _, error = glassnet("backup", tmp_path / "monday", "--data-dir", tmp_path / "typo")
    assert status == 2 and "holds no Glassnet data" in error and list(tmp_path.iterdir()) == []


def test_no_command_means_serve_and_settings_come_from_options_or_variables(glassnet, monkeypatch, tmp_path):
    started = []
    monkeypatch.setattr(server, "serve", lambda config, open_browser: started.append((config, open_browser)))
    glassnet()
    monkeypatch.setenv("GLASSNET_GUEST_MB", "0")
    glassnet("--port", 1, "--no-browser", "--no-registration")
    usual = Config(data_dir=tmp_path)
    changed = usual.but(port=1, registration_open=False, quotas=usual.quotas.but(guest_mb=0))
    assert started == [(usual, True), (changed, False)]
    status, _, error = glassnet("--port", 70000)
    assert status == 2 and error == "port is 70000. Use 65,535 or less.\n"


def test_the_manual_and_the_help_give_every_setting_with_its_real_default():
    manual = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
    documented = dict(re.findall(r"^\| `(--[a-z-]+)[^|]*\| ([^|]*) \|", manual, re.MULTILINE))
    options = typer.main.get_command(app).commands["serve"].params
    assert set(documented) == {option.opts[0] for option in options}
    defaults = dict(Config()) | dict(Config().quotas)
    for option in options:
        if isinstance(defaults.get(option.name), str | int | float):
            assert documented[option.opts[0]] == option.show_default == str(defaults[option.name])
