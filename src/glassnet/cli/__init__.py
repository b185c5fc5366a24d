"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer

from glassnet.cli import admin
from glassnet.cli.serve import serve
from glassnet.errors import InputError

app = typer.Typer(
    help="A neural-network lab in the browser.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
app.command()(serve)
app.add_typer(admin.users, name="users", rich_help_panel="Running a server")
for command in (admin.remove_dataset, admin.backup, admin.restore):
    app.command(rich_help_panel="Running a server")(command)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "-h")):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="glassnet")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
