"""The account dialogs. Their forms go to the routes of account_routes.py, and then the page reloads."""

from collections.abc import Callable
from functools import partial
from typing import Any

from glassnet.web.components.form import Form
from glassnet.web.components.modal import Modal
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, text

NAME = {"name": "name", "label": "User name", "autocomplete": "username"}
PASSWORD = {"name": "password", "label": "Password", "type": "password", "autocomplete": "current-password"}
CHOSEN = PASSWORD | {"autocomplete": "new-password", "hint": "At least 8 characters."}
STAY = {
    "name": "stay",
    "label": "Stay logged in after the browser closes",
    "type": "checkbox",
    "value": False,
}
FOLLOWS = "What you have made in this browser comes with you."
CLOSED = "Registration is closed on this server. Ask whoever runs it for an account."


def _instead(dialog: Modal, other: Callable[[], None]) -> None:
    other()
    dialog.close()


def _warn_of_unsaved() -> None:
    if Page.current().has_unsaved():
        text("Logging in or out reloads this page, which loses what you have not saved on it.", "note warn")


def log_in() -> None:
    with Modal("Log in") as dialog:
        text(FOLLOWS, "soft")
        _warn_of_unsaved()
        form = Form([NAME, PASSWORD, STAY], {"Log in": "primary"}, post="/account/login")
        if Page.current().services.config.registration_open:
            with form:
                button("Register instead", partial(_instead, dialog, register), "quiet push")
        else:
            text(CLOSED, "note small")


def register() -> None:
    with Modal("Register") as dialog:
        text(f"An account lets you reach your work from any browser. {FOLLOWS}", "soft")
        _warn_of_unsaved()
        with Form([NAME, CHOSEN, STAY], {"Register": "primary"}, post="/account/register"):
            button("Log in instead", partial(_instead, dialog, log_in), "quiet push")


def change_password() -> None:
    fields: list[dict[str, Any]] = [
        PASSWORD | {"label": "Current password"},
        CHOSEN | {"name": "new_password", "label": "New password"},
        STAY,
    ]
    with Modal("Change password"):
        text("Every other browser will be logged out.", "soft")
        Form(fields, {"Change password": "primary"}, post="/account/password")


def delete_account() -> None:
    with Modal("Delete your account?"):
        text(
            "Your experiments, drafts and datasets are deleted and your links stop working. This cannot be undone."
        )
        Form([PASSWORD], {"Delete everything": "danger"}, post="/account/delete")


def account_actions(user: str | None) -> None:
    """Who the visitor is, and what they can do about it."""
    if user:
        text(f"Logged in as {user}.", "wrap")
        with Form([], {"Log out": ""}, post="/account/logout"):
            button("Change password", change_password, help="This also logs out your other browsers.")
            button("Delete account", delete_account, "danger", help="Delete the account and all its work.")
        return
    is_open = Page.current().services.config.registration_open
    text("You are a guest. Your work belongs to this browser, and clearing its cookies loses it.")
    with box("line"):
        button("Log in", log_in, "primary", help=FOLLOWS)
        if is_open:
            button("Register", register, help="Make an account. It takes a name and a password.")
    if not is_open:
        text(CLOSED, "note small")


def account_button(user: str | None) -> None:
    """For the masthead."""

    def show() -> None:
        if user:
            with Modal("Account"):
                _warn_of_unsaved()
                account_actions(user)
        else:
            log_in()

    if user:
        help = f"Logged in as {user}. Log out, or change your password."
        with button("", show, "quiet who", icon="user", help=help, aria_label=f"Account: {user}"):
            text(user, tag="span")
    else:
        button("Log in", show, "quiet", icon="user", help="Optional: reach your work from any browser.")
