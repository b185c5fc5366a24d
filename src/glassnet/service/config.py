"""How one server is set up. docs/server.md has the same settings as a table."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field

from glassnet.records import Record

MB = 1_000_000
DRAFT_DAYS = 90  # for which a draft is kept after its last change


class Quotas(Record):
    """How much may be stored."""

    user_mb: float = Field(default=1000, ge=0)
    guest_mb: float = Field(default=250, ge=0)
    all_guests_mb: float = Field(default=5000, ge=0)
    items: int = Field(default=1000, ge=1)  # datasets, experiments and links of one owner, together
    drafts: int = Field(default=20, ge=1)  # of one owner; beyond that the oldest go


class Config(Record):
    data_dir: Path = Field(default_factory=lambda: user_data_path("glassnet", appauthor=False))
    database_url: str | None = None  # None for SQLite in `data_dir`
    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)  # 0 for any free port
    allowed_hosts: tuple[str, ...] = ()  # beside addresses, localhost and this machine's name
    registration_open: bool = True
    capacity: int = Field(default=200, ge=1)  # Lab tabs at one time
    upload_mb: float = Field(default=100, gt=0)
    lessons_dir: Path | None = None
    quotas: Quotas = Quotas()
