"""A text file's bytes as text.

Unicode is recognised. An older encoding must be named, since a table has too little prose to tell them apart:
a guess turns £5 into Ł5.
"""

import re

import charset_normalizer
from charset_normalizer.utils import iana_name

from glassnet.errors import InputError

UNICODE = ["utf_8", "utf_16", "utf_32"]
WESTERN = ["cp1252", "latin_1"]  # the second takes any bytes, so that a preview can offer the others
ENCODINGS = {  # in which spreadsheets on Windows save CSV
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
ANY_MESS = 10.0  # a limit on odd-looking text that no table reaches
CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
ACCENTED_WORD = re.compile(r"\w{0,10}[^\0-\x7f]+\w{0,10}")


def decode(name: str, content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its encoding unless that is Unicode. Other text is Western European if none is named."""
    try:
        candidates = UNICODE + ([iana_name(encoding)] if encoding else WESTERN)
    except ValueError:
        raise InputError(f"Unknown encoding {encoding!r}. Give one such as {', '.join(ENCODINGS)}.") from None
    matches = charset_normalizer.from_bytes(content, cp_isolation=candidates, threshold=ANY_MESS)
    match = min(matches, key=lambda match: candidates.index(match.encoding), default=None)
    if match is None or len(CONTROL.findall(str(match)[:1000])) > 20:
        expected = f"text in {encoding}" if encoding else "text"
        raise InputError(f"{name} is not readable as {expected}. Save it as CSV in UTF-8, xlsx or ods.")
    return str(match), None if match.encoding in UNICODE else encoding or WESTERN[0]


def note_on_guess(name: str, text: str) -> str:
    """Shows a word that the guess decides, so that a wrong one stands out."""
    word = ACCENTED_WORD.search(text, 0, 100_000)
    example = f", as in {word[0][:20]!r}" if word else ""
    return f"Read {name} as Western European text{example}. If letters look wrong, choose its encoding."
