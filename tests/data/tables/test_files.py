"""Each reader against an independent writer, and files as people really save them."""

import csv
import datetime
import io
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table, text

from glassnet.data.limits import Limit
from glassnet.data.tables import Table, read_table, workbook_size
from glassnet.data.tables.encodings import ENCODINGS
from glassnet.errors import InputError

ROWS = [["size", "town", "price"]] + [
    [10.5 + 7 * i % 23, ["Zürich", "Genève", "Köln"][i % 3], 800_000 + 1375.25 * i] for i in range(24)
]


def as_csv(rows, separator=",", **options):
    output = io.StringIO()
    csv.writer(output, delimiter=separator, **options).writerows(rows)
    return output.getvalue()


def saved(book):
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def xlsx_book(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def as_ods(rows, **last_row):
    sheet = table.Table(name="Sheet")
    for values in rows:
        row = table.TableRow(**(last_row if values is rows[-1] else {}))
        for value in values:
            if isinstance(value, str):
                cell = table.TableCell(valuetype="string")
                cell.addElement(text.P(text=value))
            else:
                cell = table.TableCell(valuetype="float", value=value)
            row.addElement(cell)
        sheet.addElement(row)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    return saved(book)


CLEAN = as_csv(ROWS)
GERMAN = [ROWS[0]] + [[a, b, f"{c:,.2f}".replace(",", " ")] for a, b, c in ROWS[1:]]
MESSY = {
    "excel utf-8": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": as_csv(ROWS, "\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "old mac": CLEAN.replace("\r\n", "\r").encode(),
    "decimal commas": as_csv(GERMAN, ";").replace(".", ",").encode(),
    "sep line": ("sep=;\n" + as_csv(ROWS, ";")).encode(),
    "spaces": as_csv(ROWS, " ").replace(" ", "   ").encode(),
    "quoted": as_csv(ROWS, quoting=csv.QUOTE_ALL).replace(",", ", ").encode(),
    "titles": ("House prices, 2024\nExported:,2024-01-31\n\n" + CLEAN).encode(),
    "groups": ("House,House,Money\n" + CLEAN).encode(),
    "units": as_csv([ROWS[0], ["m²", "", "CHF"], *ROWS[1:]]).encode(),
    "one unit": as_csv([ROWS[0], ["m²", "-", "-"], *ROWS[1:]]).encode(),
    "total and footnote": (CLEAN + "500,Total,19579569\n\nSource: the land registry\n").encode(),
    "unlabelled total": as_csv(
        [*ROWS, [sum(r[0] for r in ROWS[1:]), "", sum(r[2] for r in ROWS[1:])]]
    ).encode(),
    "header again": as_csv([*ROWS[:9], ROWS[0], *ROWS[9:]]).encode(),
    "empty rows and columns": as_csv([[], *(["", *row, ""] for row in ROWS), [""] * 5]).encode(),
    "case and spaces": CLEAN.replace("Köln", " KO\u0308LN\xa0", 1).encode(),
    "markdown": "\n".join(
        ["```", *("|" + "|".join(map(str, r)) + "|" for r in [ROWS[0], ["---"] * 3, *ROWS[1:]]), "```"]
    ).encode(),
    "xlsx": saved(xlsx_book([["Prices"], [], *ROWS])),
    "ods": as_ods(ROWS),
}


@pytest.mark.parametrize("form", MESSY)
def test_a_messy_file_gives_the_clean_result(form):
    clean, messy = read_table("a", CLEAN.encode()).dataset(), read_table("a", MESSY[form]).dataset()
    assert messy.preparation.input_names == ["size", "town = Genève", "town = Köln", "town = Zürich"]
    for name, part in clean.parts.items():
        np.testing.assert_array_equal(messy.parts[name].inputs, part.inputs)
        np.testing.assert_array_equal(messy.parts[name].targets, part.targets)


@pytest.mark.parametrize(
    ("form", "said"),
    [("titles", "above row 4"), ("total and footnote", "row 28, a footnote"), ("header again", "row 10")],
)
def test_rows_left_out_are_named(form, said):
    assert said in " ".join(read_table("a", MESSY[form]).dataset().notes)


WORDS = st.text('abcé中 ,;|"', min_size=1).map(lambda word: " ".join(f"x{word}".split()))
NUMBERS = st.integers(-(10**9), 10**9).map(lambda n: n / 1000)
WRITERS = {
    "csv": lambda rows: as_csv(rows).encode(),
    "semicolons": lambda rows: as_csv(rows, ";").encode(),
    "tsv": lambda rows: as_csv(rows, "\t").encode(),
    "xlsx": lambda rows: saved(xlsx_book(rows)),
    "ods": as_ods,
}


@pytest.mark.parametrize("form", WRITERS)
@given(rows=st.lists(st.tuples(NUMBERS, WORDS, NUMBERS), min_size=1, max_size=4))
def test_what_is_written_is_read(form, rows):
    read = read_table("t", WRITERS[form]([("a", "b", "c"), *rows]))
    assert read.header == ["a", "b", "c"]
    assert [(float(a), b, float(c)) for a, b, c in read.cells(0, 10)] == rows
    again = Table.unpack(read.pack())
    assert (again.hash, again.preview()) == (read.hash, read.preview())


def survives(content):
    """Any bytes are refused in one line that names the file, or give a preview and finite inputs."""
    try:
        read = read_table("odd.csv", content)
    except InputError as error:
        return "odd.csv" in str(error) and "\n" not in str(error)
    if read.preview().problems:
        with pytest.raises(InputError, match=r"odd\.csv"):
            read.dataset()
        return True
    return np.isfinite(read.dataset().train.inputs).all()


PIECES = ["1", "2.5", "1,234", "a", "B", "", "NA", "Total", "5 kg", "#", "---", "2024-01-01", '"', "\0", "x:"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4), max_size=12), st.sampled_from(",;\t "))
def test_any_rows_survive(rows, separator):
    assert survives("\n".join(map(separator.join, rows)).encode())


@given(st.binary())
def test_any_bytes_survive(content):
    assert survives(content)


@pytest.mark.parametrize("form", ["xlsx", "ods"])
@given(place=st.floats(0, 1), byte=st.binary(max_size=1))
def test_a_damaged_workbook_survives(form, place, byte):
    content = MESSY[form]
    cut = int(place * len(content))
    assert survives(content[:cut] + byte + content[cut + 1 :])
    assert survives(content[:cut])


@given(st.binary())
def test_a_damaged_pack_is_refused_or_whole(tail):
    with suppress(InputError):
        assert Table.unpack(Table.from_rows("t", ROWS).pack() + tail).header[:3] == ROWS[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (b"a,b\n", "0 rows"),
        (b"1,2,3\n4,5,6\n7,8\n", "row 3 has 2 values, but 3 are expected"),
        (b"1,2\n4,5,6\n7,8,9\n", "row 1 has 2 values, but 3 are expected"),
        (b"a,b\n1,2\n\n3,4,5\n6,7\n", "row 4 has 3 values, but 2 are expected"),
        (b'a,b\n1,"x\n2,y\n', "row 2: a quote"),
        (b"a\n1\n2\n3\n", "one column"),
        (b"<!DOCTYPE html>\n<p>1,2</p>", "no table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not readable as text"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "password-protected"),
        (MESSY["xlsx"][:2000], "cut short"),
        (b"1," * 20_001, "limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_cause(content, message):
    with pytest.raises(InputError, match=f"^bad.*{message}"):
        read_table("bad", content).dataset()


def test_the_fullest_visible_sheet_is_read_unless_one_is_named():
    book = xlsx_book([["Read me"], ["first"]])
    for title, rows in ("Data", ROWS), ("Secret", ROWS * 2):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["Secret"].sheet_state = "hidden"
    read = read_table("b", saved(book))
    assert (len(read), read.origin.sheets, read.origin.sheet) == (24, ("Sheet", "Data"), "Data")
    assert "'Data'" in read.dataset().notes[0]
    assert read_table("b", saved(book), sheet="Sheet").header == ["Read me"]


def test_typed_cells_of_a_workbook():
    rows = [[datetime.date(2024, 1, i), 1.001 * i // 0.001 / 1000, f"{i},5", i > 3] for i in range(1, 7)]
    data = read_table("b", saved(xlsx_book([["day", "a", "b", "ok"], *rows]))).dataset()
    assert data.train.raw.tolist() == [[row[1], i + 1.5] for i, row in enumerate(rows)]
    assert data.preparation.class_names == ("False", "True")


def test_a_far_away_cell_is_refused_before_parsing():
    book = xlsx_book(ROWS)
    book.active["CV900000"] = 1
    with pytest.raises(InputError, match="row 900,000 and column 100"):
        read_table("b", saved(book))
    with pytest.raises(InputError, match="rows, and the limit"):
        read_table("b", as_ods(ROWS, numberrowsrepeated=10**9))


def test_a_stray_remark_near_the_table_does_no_harm():
    book = xlsx_book(ROWS)
    book.active["H5"], book.active["J60"] = "check this", 7
    data = read_table("b", saved(book)).dataset()
    assert (data.n_inputs, data.preparation.target_column) == (4, "price")


def test_the_unpacked_size_counts_repeated_text(monkeypatch):
    monkeypatch.setattr(workbook_size, "UNPACKED_BYTES", Limit(100_000, "bytes once unpacked", ""))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(200_000))
    long_text = [["x" * 10_000]]
    for content in (
        packed.getvalue(),
        saved(xlsx_book(long_text * 20)),
        as_ods(long_text, numberrowsrepeated=20),
    ):
        with pytest.raises(InputError, match="once unpacked"):
            read_table("b", content)


@pytest.mark.parametrize(
    ("words", "encoding", "named"),
    [
        ("été thé", "utf-8", None),
        ("да нет", "utf-8", None),
        ("sí niño", "cp1252", None),
        ("男 女", "utf-16", None),
        ("да нет", "cp1251", "windows-1251"),
        ("男 女", "gbk", "gbk"),
        ("£5 £7", "cp1252", None),
        ("да нет", "utf-8", "cp1251"),
    ],
)
def test_encodings(words, encoding, named):
    content = as_csv([["x", "y"], *enumerate(words.split())]).encode(encoding)
    assert [row[1] for row in read_table("t", content, encoding=named).cells(0, 2)] == words.split()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_offered_encoding_can_be_previewed_and_then_named(encoding):
    word = "éłųдλğאعก価价가、".encode(encoding, "ignore").decode(encoding)
    content = f"x,y\n1,{word}\n2,b".encode(encoding)
    assert "choose its encoding" in read_table("t", content).notes[0]
    named = read_table("t", content, encoding=encoding)
    assert (named.cells(0, 1), named.notes) == ([["1", word]], ())
