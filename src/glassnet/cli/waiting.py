"""The slow first steps of a command, each behind a progress bar."""

from typing import TYPE_CHECKING

from glassnet.cli.terminal import note, progress_bar

if TYPE_CHECKING:
    from glassnet.data.dataset import Source


def read_data(place: str, sheet: str | None = None, encoding: str | None = None) -> "Source":
    """Open DATA, and show the progress of a download."""
    from glassnet.data.downloads import DOWNLOADS, download, download_folder, is_downloaded
    from glassnet.data.load import open_source

    if place in DOWNLOADS and not is_downloaded(place):
        note(f"Downloading {place} into {download_folder(place)}. This happens once.")
        with progress_bar(f"Downloading {place}") as report:
            download(place, lambda share: report(share, f"Downloading {place}"))
    with progress_bar(f"Reading {place}"):
        return open_source(place, sheet, encoding)


def start_engine() -> None:
    """Load the compiled engine. The first time, it compiles."""
    from glassnet.engine.warmup import warm_up

    with progress_bar("Starting") as report:
        warm_up(report)
