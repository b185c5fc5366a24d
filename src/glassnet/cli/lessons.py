"""`glassnet check-lessons`: try a teacher's lessons before a class does."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from glassnet.cli.terminal import printable
from glassnet.cli.waiting import start_engine
from glassnet.errors import InputError


def check_lessons(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="Holds your lessons.", exists=True, file_okay=False)
    ],
) -> None:
    """Play each lesson in a folder with its own solutions, and check its goals and claims."""
    start_engine()
    from glassnet.lessons.shelf import read_folders
    from glassnet.service.live.rehearsal import rehearse

    shelf = read_folders([folder])
    if not (shelf.lessons or shelf.problems):
        raise InputError(f"{folder} holds no lesson. A lesson's file name ends in .toml.")
    faults = shelf.problems + [
        f"{name}: {fault}" for name, lesson in shelf.lessons.items() for fault in rehearse(lesson)
    ]
    for line in faults or [f"{name}: every goal and claim holds." for name in shelf.lessons]:
        print(printable(line))
    if faults:
        raise Exit(2)
