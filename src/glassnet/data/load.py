"""Opening data by bundled name, by path or from an upload."""

import os
from codecs import BOM_UTF8
from difflib import get_close_matches
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from glassnet.data import limits
from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.dataset import Dataset, Source
from glassnet.data.downloads import download
from glassnet.data.idx import is_idx_name, read_idx_files, read_idx_folder
from glassnet.data.manual import read_json
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Task
from glassnet.data.tables import Table, read_table
from glassnet.errors import InputError, require_choice

Place = str | PathLike[str] | Source


def load(
    name_or_path: Place,
    *,
    target: str | None = None,
    task: Task | None = None,
    validation: Place | None = None,
    items: tuple[int, int] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Dataset:
    """A dataset from a bundled name, a JSON, CSV or spreadsheet file, or a folder of IDX files.

    `validation` is other data of the same shape, `items` a range of the training items, and `options`
    are further fields of `DataOptions`. `open_source` explains `sheet` and `encoding`.
    """
    options |= {"target": target, "task": task, "items": items}
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        require_choice("data option", name, DataOptions.model_fields)
    if given.get("shifts"):
        given.setdefault("scaling", "shifts")
    source = open_source(name_or_path, sheet, encoding)
    attached = None if validation is None else open_source(validation, encoding=encoding)
    unused = [name for name in given if name not in source.adjustable]
    data = source.dataset(
        source.default_options.but(**{n: given[n] for n in given if n not in unused}), attached
    )
    data.notes += tuple(
        f"{name} does not apply to {data.name}, and was ignored." for name in unused if name != "seed"
    )
    return data


def open_source(name_or_path: Place, sheet: str | None = None, encoding: str | None = None) -> Source:
    """A bundled name, downloaded first if need be, or else a path. Write ./mnist for a folder so named.

    `sheet` picks a workbook's sheet. `encoding` is for a table that is neither Unicode nor Western European.
    """
    source = _open(name_or_path, sheet, encoding)
    if sheet is not None and not (isinstance(source, Table) and source.origin.sheets):
        raise InputError(f"{source.about.name} is no workbook, so it has no sheet {sheet!r}. Leave it out.")
    return source


def _open(name_or_path: Place, sheet: str | None, encoding: str | None) -> Source:
    if isinstance(name_or_path, Source):
        return name_or_path
    if hasattr(name_or_path, "itertuples"):  # a pandas frame
        frame: Any = name_or_path
        return Table.from_rows("The frame", chain([frame.columns], frame.itertuples(index=False)))
    if not isinstance(name_or_path, str | PathLike):
        raise InputError(
            f"The data is a {type(name_or_path).__name__}. Give a path or a bundled name, "
            "or use Dataset(inputs, targets) for arrays."
        )
    if isinstance(name_or_path, str) and name_or_path in BUNDLED:
        if BUNDLED[name_or_path].downloaded:
            download(name_or_path)
        return bundled(name_or_path)
    path = Path(name_or_path).expanduser()
    if os.path.isdir(path):  # noqa: PTH112  (unlike Path's, these two never raise)
        return read_idx_folder(path)
    if not os.path.exists(path):  # noqa: PTH110
        similar = get_close_matches(str(name_or_path).lower(), BUNDLED, n=1)
        advice = f"Did you mean {similar[0]}?" if similar else "`glassnet datasets` lists the bundled names."
        raise InputError(
            f"There is no file, folder or bundled dataset called {str(name_or_path)!r}. {advice}"
        )
    name = path.name.encode(errors="replace").decode()  # bytes that are no text could not be saved
    return read_source(name, limits.read_file(path), sheet, encoding)


def read_source(
    filename: str, content: bytes, sheet: str | None = None, encoding: str | None = None
) -> Source:
    """One file's content, as JSON if its name or its first sign says so, and else as a table."""
    limits.check_content(filename, content)
    if is_idx_name(filename):
        raise InputError(
            f"{filename} is one IDX file of a set. Choose its folder, or all its files together."
        )
    if filename.lower().endswith(".glassnet"):
        raise InputError(f"{filename} is an experiment, not data. Open it as one, or train on with --resume.")
    if filename.lower().endswith(".json") or content[:100].removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
        return read_json(filename, content)
    return read_table(filename, content, sheet, encoding)


def read_sources(files: dict[str, bytes], encoding: str | None = None) -> list[Source]:
    """Files uploaded together, by name. The IDX files among them make one source, which comes last."""
    idx = {name: content for name, content in files.items() if is_idx_name(name)}
    sources = [
        read_source(name, content, encoding=encoding) for name, content in files.items() if name not in idx
    ]
    return [*sources, read_idx_files(idx)] if idx else sources
