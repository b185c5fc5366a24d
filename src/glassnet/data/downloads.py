"""Fetching the image sets that are too large to ship: once, on request, and checked."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from glassnet.errors import InputError, require_choice

Progress = Callable[[float], None]  # called with the share done, from 0 to 1
FILES = (
    "train-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "t10k-labels-idx1-ubyte.gz",
)
SHARE_DONE_BEFORE = (0.0, 0.85, 0.855, 0.995, 1.0)  # each file; the training images are most of the bytes


@dataclass(frozen=True)
class Download:
    """Where the four `FILES` can be had, and the SHA-256 of each."""

    addresses: tuple[str, ...]
    checksums: tuple[str, ...]


DOWNLOADS = {
    "mnist-full": Download(
        (
            "https://ossci-datasets.s3.amazonaws.com/mnist/",
            "https://storage.googleapis.com/cvdf-datasets/mnist/",
        ),
        (
            "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
            "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
            "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
            "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
        ),
    ),
    "fashion-mnist": Download(
        ("http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",),
        (
            "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
            "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845",
            "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073",
            "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5",
        ),
    ),
}


def download_folder(name: str) -> Path:
    """Where a set's files are kept: under GLASSNET_DOWNLOADS, or else in the user's cache."""
    require_choice("download", name, DOWNLOADS)
    home = os.environ.get("GLASSNET_DOWNLOADS") or user_cache_path("glassnet", appauthor=False) / "downloads"
    return Path(home) / name


def is_downloaded(name: str) -> bool:
    """Whether all the files are there. Files put there by hand count too, packed or not."""
    return all(_is_there(download_folder(name) / file) for file in FILES)


def _is_there(packed: Path) -> bool:
    return packed.is_file() or packed.with_suffix("").is_file()


def download(name: str, progress: Progress = lambda share: None) -> None:
    """Fetch the files that are missing, trying each address in turn."""
    folder = download_folder(name)
    for number, file in enumerate(FILES):
        if not _is_there(folder / file):
            start, end = SHARE_DONE_BEFORE[number : number + 2]
            _fetch(name, number, _ProgressBar(progress, start, end))
    progress(1.0)


def _fetch(name: str, number: int, bar: "_ProgressBar") -> None:
    import pooch  # type: ignore[import-untyped]  # slow to import, and rarely needed

    pooch.get_logger().setLevel("WARNING")
    source, file, folder = DOWNLOADS[name], FILES[number], download_folder(name)
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=20)
    for address in source.addresses:
        try:
            bar.reset()
            pooch.retrieve(address + file, source.checksums[number], file, folder, downloader=downloader)
            return
        except OSError as error:  # from the disk, or from the network: those have no `strerror`
            reason = error.strerror or "the server could not be reached or refused"
        except ValueError:
            reason = "the checksum is wrong"
    raise InputError(
        f"Could not download {file} for {name}: {reason}. Try again, or fetch {', '.join(FILES)} "
        f"from {source.addresses[0]} and put them in {folder}."
    )


@dataclass
class _ProgressBar:
    """The progress bar that pooch expects, reporting one file as a stretch of the whole download."""

    progress: Progress
    start: float
    end: float
    total: int = 0
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        share = min(self.received / self.total, 1) if self.total else 0
        self.progress(self.start + share * (self.end - self.start))

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        self.progress(self.end)
