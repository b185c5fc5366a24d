"""Spreadsheets as data: CSV, TSV, xlsx, ods and pasted text.

A file becomes a `grid` of text (`delimited`, `workbook`). `layout` finds the table in it, `cells`, `numbers`
and `columns` tell what the text means, `plan` picks the target and inputs, and `training` splits and fits.
`matching` and `new_rows` read further rows for a trained model, `editing` changes cells, and `writing` makes CSV.
"""

from glassnet.data.tables.bundled import BUNDLED
from glassnet.data.tables.new_rows import raw_rows
from glassnet.data.tables.preview import ColumnPreview, Preview
from glassnet.data.tables.table import Table, read_table
from glassnet.data.tables.writing import write_csv

__all__ = ["BUNDLED", "ColumnPreview", "Preview", "Table", "raw_rows", "read_table", "write_csv"]
