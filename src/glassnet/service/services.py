"""Everything that the pages may ask of storage.

Calls are synchronous and thread-safe; make them off the event loop. Each takes the browser's token and
checks identity and ownership itself, so a login that has ended stops working in tabs that are still open.
"""

from glassnet.errors import InputError
from glassnet.service.accounts import Accounts
from glassnet.service.admin import Admin
from glassnet.service.blobs import Blobs
from glassnet.service.config import Config
from glassnet.service.datasets import Datasets
from glassnet.service.drafts import Drafts
from glassnet.service.experiments import Experiments
from glassnet.service.install import install_secret
from glassnet.service.links import Links
from glassnet.service.progress import Progress
from glassnet.storage.database import Database, sqlite_url

DATABASE_FILE = "glassnet.sqlite"


class Services:
    """Opens the database, and makes or updates its tables."""

    def __init__(self, config: Config) -> None:
        try:
            config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot use {config.data_dir} as the data folder: {error.strerror}. "
                "Choose another with --data-dir."
            ) from None
        database = Database(config.database_url or sqlite_url(config.data_dir / DATABASE_FILE))
        blobs = Blobs()
        self.config = config
        self.database = database
        self.accounts = Accounts(database, config)
        self.datasets = Datasets(database, blobs, config.quotas)
        self.experiments = Experiments(database, blobs, config.quotas)
        self.drafts = Drafts(database, blobs, config.quotas)
        self.links = Links(database, blobs, config.quotas)
        self.progress = Progress(database)
        self.admin = Admin(database)

    def secret(self) -> str:
        return install_secret(self.database)

    def check_health(self) -> None:
        """Raises InputError unless the database answers."""
        with self.database.reading():
            pass

    def close(self) -> None:
        self.database.close()
