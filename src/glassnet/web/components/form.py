"""Forms that are sent as a whole, and the small dialogs made of them."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from nicegui.element import Element
from nicegui.events import GenericEventArguments

from glassnet.web.components.modal import Modal
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, text


class Form(Element, component="form.js"):
    """`fields` are as form.js describes them. `buttons` maps labels to classes. Children stand beside the buttons.

    It is posted as JSON to the address `post`, after which the page reloads. Or else `send` gets the pressed
    button's label and the values by name, and returns a refusal's text or nothing.
    """

    def __init__(
        self,
        fields: list[dict[str, Any]],
        buttons: Mapping[str, str],
        *,
        post: str | None = None,
        send: Callable[..., Awaitable[str]] | None = None,
    ) -> None:
        super().__init__()
        self.props.update(fields=fields, buttons=list(buttons.items()), post=post, reply={"number": 0})

        async def answer(event: GenericEventArguments) -> None:
            values = {field["name"]: str(event.args["values"][field["name"]]) for field in fields}
            error = await send(event.args["button"], **values) if send else ""
            if not self.is_deleted:
                self.props["reply"] = {"number": self.props["reply"]["number"] + 1, "error": error}

        self.on("send", answer)


def name_field(name: str) -> list[dict[str, Any]]:
    return [{"name": "name", "label": "Name", "value": name}]


def ask_name(heading: str, name: str, rename: Callable[[str], object]) -> None:
    """`rename` runs off the event loop, and its refusal shows in place."""

    async def send(_button: str, name: str) -> str:
        if not (refusal := await Page.current().attempt(rename, name)):
            dialog.close()
        return refusal

    with Modal(heading) as dialog:
        Form(name_field(name), {"Rename": "primary"}, send=send)


def confirm(heading: str, consequence: str, label: str, action: Callable[[], object]) -> None:
    """Ask before `action`, which runs off the event loop."""
    page = Page.current()

    async def agree() -> None:
        dialog.close()
        await page.do(action)

    with Modal(heading) as dialog:
        text(consequence)
        with box("line"):
            button(label, agree, "danger")
            button("Cancel", dialog.close, "quiet")
