"""The commands of whoever runs a server. All of them work while it is serving."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glassnet.cli.serve import DatabaseUrl, DataDir, config_from
from glassnet.errors import InputError

if TYPE_CHECKING:
    from glassnet.service.services import Services

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]

users = typer.Typer(help="List, add and remove accounts, and reset passwords.", no_args_is_help=True)


@contextmanager
def opened(data_dir: Path | None, database_url: str | None, create: bool = False) -> Iterator["Services"]:
    """Without `create`, a mistyped folder is refused and not taken for an empty server."""
    from glassnet.service.services import DATABASE_FILE, Services

    config = config_from(data_dir=data_dir, database_url=database_url)
    if not (create or config.database_url or (config.data_dir / DATABASE_FILE).exists()):
        raise InputError(f"{config.data_dir} holds no Glassnet data. Give the server's --data-dir.")
    with closing(Services(config)) as services:
        yield services


@users.command("list")
def list_users(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Show each user's name, storage and last activity."""
    from glassnet.service.config import MB

    with opened(data_dir, database_url) as services:
        everyone = services.admin.users()
    for user in everyone:
        active = datetime.fromtimestamp(user.active)
        print(f"{user.name:40} {user.used_bytes / MB:8.1f} MB  {active:%Y-%m-%d %H:%M}")
    if not everyone:
        typer.echo("Nobody has an account yet.", err=True)


@users.command("add")
def add_user(name: str, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make an account and print its password."""
    with opened(data_dir, database_url, create=True) as services:
        print(services.admin.add_user(name))


@users.command("reset")
def reset_password(name: str, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Log a user out everywhere and print a new password."""
    with opened(data_dir, database_url) as services:
        print(services.admin.reset_password(name))


@users.command("remove")
def remove_user(
    name: str, yes: Yes = False, data_dir: DataDir = None, database_url: DatabaseUrl = None
) -> None:
    """Delete an account with its datasets, experiments and links."""
    from glassnet.service.names import name_key

    with opened(data_dir, database_url) as services:
        known = name_key(name) in {name_key(user.name) for user in services.admin.users()}
        if known and not yes:
            typer.confirm(f"Delete {name} and all their work?", abort=True, err=True)
        services.admin.remove_user(name)  # which refuses an unknown name
    print(f"Removed {name}.")


@users.command("remove-guests")
def remove_guests(
    idle_days: Annotated[float, typer.Option(min=0, help="Spare those who saved more recently.")] = 30,
    yes: Yes = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Delete the work and links of guests who have stopped coming."""
    with opened(data_dir, database_url) as services:
        if yes or typer.confirm(
            f"Delete the work of guests idle for {idle_days:g} days?", abort=True, err=True
        ):
            print(f"Guests removed: {services.admin.remove_guests(idle_days)}")


def remove_dataset(name: str, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Delete a public dataset. Experiments that use it keep working."""
    with opened(data_dir, database_url) as services:
        services.admin.remove_public_dataset(name)
    print(f"Removed {name}.")


def backup(file: Path, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Copy all accounts and stored work into one file."""
    from glassnet.storage.backup import back_up

    with opened(data_dir, database_url) as services:
        back_up(services.database, file)
    print(f"Wrote {file}.")


def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Discard what is stored now.")] = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Bring back the accounts and work in a backup."""
    from glassnet.storage import backup

    with opened(data_dir, database_url, create=True) as services:
        backup.restore(services.database, file, replace)
    print(f"Restored {file}.")
