"""The dialog that waits for a dataset's download. A whole class that asks at once shares one download."""

import asyncio
from typing import ClassVar

from nicegui import ui

from glassnet.data.bundled import BUNDLED
from glassnet.data.downloads import download
from glassnet.errors import InputError
from glassnet.web.components.modal import Modal
from glassnet.web.widgets import box, text


class SharedDownload:
    _latest: ClassVar[dict[str, "SharedDownload"]] = {}

    def __init__(self, name: str) -> None:
        self.share_done = 0.0
        self._task = asyncio.create_task(asyncio.to_thread(download, name, self._note))

    @classmethod
    def of(cls, name: str) -> "SharedDownload":
        """The one under way, or else a new one."""
        if name not in cls._latest or cls._latest[name]._task.done():
            cls._latest[name] = cls(name)
        return cls._latest[name]

    def _note(self, share_done: float) -> None:
        self.share_done = share_done

    async def finish(self) -> None:
        await asyncio.shield(self._task)


async def download_dialog(name: str) -> bool:
    """Returns whether the files are there. If not, the dialog stays and says why."""
    shared = SharedDownload.of(name)
    with Modal(f"Downloading {BUNDLED[name].title}") as dialog:
        bar = box(tag="progress", aria_label="Progress")
        timer = ui.timer(0.3, lambda: bar.props.update(value=shared.share_done))
    try:
        await shared.finish()
    except InputError as error:
        timer.cancel()
        if not dialog.is_deleted:
            with dialog.clear():
                text(str(error), "note bad", role="alert")
        return False
    dialog.close()
    return True
