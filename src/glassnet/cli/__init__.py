"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import sys

import typer

from glassnet.cli import admin
from glassnet.cli.compare import compare
from glassnet.cli.datasets import datasets
from glassnet.cli.lessons import check_lessons
from glassnet.cli.serve import serve
from glassnet.cli.terminal import note
from glassnet.cli.train import train
from glassnet.cli.using import evaluate, export, predict
from glassnet.errors import InputError

app = typer.Typer(
    help="A neural-network lab in the browser.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
app.command()(serve)
app.command()(datasets)
app.command()(train)
app.command()(evaluate)
app.command()(predict)
app.command()(export)
app.command()(compare)
app.add_typer(admin.users, name="users", rich_help_panel="Running a server")
for command in (admin.remove_dataset, admin.backup, admin.restore, check_lessons):
    app.command(rich_help_panel="Running a server")(command)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "-h")):
        arguments = ["serve", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    sys.exit(_run(arguments))


def _run(arguments: list[str]) -> int:
    """The exit status. Bad input of any kind gets one line and the status 2."""
    try:
        return app(arguments, prog_name="glassnet", standalone_mode=False) or 0
    except InputError as error:
        note(error)
    except typer.TyperException as error:
        if error.format_message():  # empty where the help has been shown instead
            note(_usage_line(error))
    except typer.Abort:
        note("Nothing was changed.")
    return 2


def _usage_line(error: typer.TyperException) -> str:
    """Typer's complaint, with the value that it could not read and where to find help."""
    from pydantic import ValidationError

    from glassnet.records import complaint

    message, param = error.format_message(), getattr(error, "param", None)
    if param and isinstance(cause := error.__cause__, ValidationError):
        message = complaint(cause, {}, whole=param.opts[0])
    context = getattr(error, "ctx", None)
    ending = "" if message.endswith((".", "?")) else "."
    return f"{message}{ending} See `{context.command_path if context else 'glassnet'} --help`."
