import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassnet.errors import InputError
from glassnet.web.components.control import parse_number


@pytest.mark.parametrize(
    ("text", "whole", "value"),
    [
        ("0,5", False, 0.5),
        ("0,003", False, 0.003),
        (" −2 ", False, -2),
        ("1e-3", False, 0.001),
        ("10,000", True, 10_000),
    ],
)
def test_numbers_are_read_as_people_type_them(text, whole, value):
    assert parse_number("Rate", text, whole) == value


@pytest.mark.parametrize(
    ("text", "whole"), [("1,234", False), ("nan", False), ("", False), ("2.5", True), ("1,2,3", True)]
)
def test_anything_else_is_refused_by_its_label(text, whole):
    with pytest.raises(InputError, match=r"^Rate is"):
        parse_number("Rate", text, whole)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_finite_number_comes_back(value):
    assert parse_number("Rate", repr(value)) == value
