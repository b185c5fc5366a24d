"""A shared link's address, ready to copy or to scan."""

import ipaddress
import socket

import segno
from nicegui.element import Element
from starlette.datastructures import URL

from glassnet.web.components.modal import Modal
from glassnet.web.page import Page
from glassnet.web.server import EVERY_ADDRESS
from glassnet.web.widgets import box, link, text

ONLY_HERE = (
    "This address works on this computer only. To let others on your network open it, "
    "start Glassnet with --host 0.0.0.0. Or send them the experiment's file."
)
BY_NAME = "If another device does not know this computer's name, put its IP address in place of the name."


class Copyable(Element, component="../components/copyable.js"):
    """Prop: `address`."""


def _is_this_computer(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback or host in EVERY_ADDRESS
    except ValueError:
        return host == "localhost"


def link_address(site: URL, listening_on: str, id: str) -> tuple[str, str]:
    """The address for others, and what to know about who can reach it."""
    address = site.replace(path=f"/report/{id}")
    if not _is_this_computer(address.hostname or ""):
        return str(address), ""
    if listening_on in EVERY_ADDRESS:
        return str(address.replace(hostname=socket.gethostname())), BY_NAME
    return str(address), ONLY_HERE


def link_dialog(page: Page, id: str, name: str) -> None:
    address, caution = link_address(page.client.request.base_url, page.services.config.host, id)
    with Modal(f"Link to “{name}”"):
        text("Anyone with this address can read a report of it, try the model and take a copy.")
        Copyable().props["address"] = address
        if caution:
            text(caution, "note warn small")
        with box("scannable"):
            code = segno.make_qr(address).svg_data_uri(light="white", omitsize=True)
            box(tag="img", src=code, alt="The address as a QR code")
            with box("stack"):
                text("The report is a fixed snapshot: later changes are not in it.", "soft small")
                text("You can revoke the link in the Library.", "soft small")
                with box():
                    link("Open the report", f"/report/{id}", "btn", target="_blank")
