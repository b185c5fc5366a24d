"""The base of every value that is stored, shared or typed in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from glassnet.errors import InputError


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn Pydantic's report into one line about its first complaint."""
    try:
        yield
    except ValidationError as report:
        first = report.errors()[0]
        if cause := first.get("ctx", {}).get("error"):
            raise InputError(str(cause)) from None
        field = ".".join(map(str, first["loc"])).replace("_", " ")
        raise InputError(f"{field} is {str(first['input'])[:40]!r}. {first['msg']}.") from None


class Record(BaseModel):
    """A frozen, checked value that reads and writes JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, checked anew."""
        with plain_errors():
            return type(self)(**({name: getattr(self, name) for name in type(self).model_fields} | changes))
