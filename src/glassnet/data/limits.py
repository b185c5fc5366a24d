"""How much data Glassnet accepts. Each limit is checked before the memory is spent."""

from dataclasses import dataclass
from pathlib import Path

from glassnet.errors import InputError


@dataclass(frozen=True)
class Limit:
    """At `most` so many of a `unit`, with the advice to give when there are more."""

    most: int
    unit: str
    advice: str

    def check(self, name: str, found: int) -> None:
        """Refuse the file called `name` if it holds more than the limit."""
        if found > self.most:
            raise InputError(
                f"{name} has {found:,} {self.unit}, and the limit is {self.most:,}. {self.advice}."
            )


FILE_BYTES = Limit(500_000_000, "bytes", "Use a part of the data")
JSON_BYTES = Limit(150_000_000, "bytes of JSON", "Use a part of the data, or a CSV file")
UNPACKED_BYTES = Limit(1_000_000_000, "bytes once unpacked", "Use a part of the data")
ROWS = Limit(5_000_000, "rows", "Use a sample of the rows")
COLUMNS = Limit(20_000, "values in a row", "Use fewer columns or smaller images")
VALUES = Limit(250_000_000, "values", "Use fewer rows or columns")
CLASSES = Limit(1000, "classes", "Check that the labels are classes")
PIXELS = Limit(80_000_000, "pixels", "Crop the picture or scale it down")


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse too many rows, too many columns, or too many values in all."""
    ROWS.check(name, rows)
    COLUMNS.check(name, columns)
    VALUES.check(name, rows * columns)


def check_content(name: str, content: bytes) -> None:
    """Refuse a file that is empty or too large."""
    if not content:
        raise InputError(f"{name} is empty. Choose a file with data in it.")
    FILE_BYTES.check(name, len(content))


def read_file(path: Path) -> bytes:
    """The bytes of a file, unless it is too large or cannot be read."""
    try:
        FILE_BYTES.check(path.name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
