"""`glassnet serve`, and the options that say where a server keeps its data."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from glassnet.cli.options import given

if TYPE_CHECKING:
    from glassnet.service.config import Config


def setting(name: str, help: str, default: str | bool = False, **more: Any) -> Any:
    """An option that an environment variable can give too. Its default lives in `Config`."""
    variable = "GLASSNET_" + name.upper().replace("-", "_")
    return Option(f"--{name}", help=help, envvar=variable, show_envvar=False, show_default=default, **more)


DataDir = Annotated[Path | None, setting("data-dir", "Where work is stored.", "your user data folder")]
DatabaseUrl = Annotated[
    str | None, setting("database-url", "Store work in PostgreSQL instead.", metavar="URL")
]


def config_from(quotas: dict[str, Any] | None = None, **options: Any) -> "Config":
    """The defaults, changed by the options that were given."""
    from glassnet.service.config import Config, Quotas

    return Config().but(quotas=Quotas().but(**given(**quotas or {})), **given(**options))


def serve(
    host: Annotated[str | None, setting("host", "Use 0.0.0.0 to let a class in.", "127.0.0.1")] = None,
    port: Annotated[int | None, setting("port", "Use 0 for any free port.", "8080")] = None,
    data_dir: DataDir = None,
    no_browser: Annotated[bool, setting("no-browser", "Do not open a browser.")] = False,
    database_url: DatabaseUrl = None,
    allow_host: Annotated[list[str] | None, setting("allow-host", "Another name of this server.")] = None,
    no_registration: Annotated[bool, setting("no-registration", "Let nobody make an account.")] = False,
    capacity: Annotated[int | None, setting("capacity", "Lab tabs at one time.", "200")] = None,
    lessons_dir: Annotated[
        Path | None, setting("lessons-dir", "A folder of your own lessons.", exists=True, file_okay=False)
    ] = None,
    upload_mb: Annotated[float | None, setting("upload-mb", "The largest upload.", "100")] = None,
    user_mb: Annotated[float | None, setting("user-mb", "Storage for each user.", "1000")] = None,
    guest_mb: Annotated[float | None, setting("guest-mb", "Storage for each guest.", "250")] = None,
    all_guests_mb: Annotated[
        float | None, setting("all-guests-mb", "Storage for all guests.", "5000")
    ] = None,
) -> None:
    """Open the Lab in the browser. This is also what `glassnet` alone does."""
    from glassnet.web import server

    config = config_from(
        host=host,
        port=port,
        data_dir=data_dir,
        database_url=database_url,
        allowed_hosts=allow_host,
        registration_open=not no_registration,
        capacity=capacity,
        lessons_dir=lessons_dir,
        upload_mb=upload_mb,
        quotas={"user_mb": user_mb, "guest_mb": guest_mb, "all_guests_mb": all_guests_mb},
    )
    server.serve(config, open_browser=not no_browser)
