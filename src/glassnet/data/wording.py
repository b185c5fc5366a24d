"""Counts in messages."""


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "2,000 rows"."""
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def miscount(found: int, expected: int) -> str:
    """What a row of the wrong length has."""
    return f"{counted(found, 'value')}, but {expected:,} {'is' if expected == 1 else 'are'} expected"
