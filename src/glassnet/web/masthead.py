"""What every page begins with: the styles, the theme, and the bar with the site's pages."""

from pathlib import Path

from nicegui import ui
from nicegui.element import Element

from glassnet.web.library.account import account_button
from glassnet.web.widgets import box, button, link

PAGES = {"Lab": "/", "Lessons": "/lessons", "Data": "/data", "Library": "/library"}
STYLES = sorted(path.name for path in (Path(__file__).parent / "static" / "css").glob("*.css"))
HEAD = "".join(f'<link rel="stylesheet" href="/static/css/{name}">' for name in STYLES) + (
    '<script>document.documentElement.dataset.theme = localStorage.getItem("theme") ?? '
    '(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")</script>'
    '<script type="module" src="/static/js/page.js"></script>'
)


def masthead(current: str) -> Element:
    """Returns the place for the page's own buttons."""
    ui.add_head_html(HEAD)
    ui.page_title("Glassnet" if current == "Lab" else f"{current} · Glassnet")
    with box("masthead") as bar:
        link("Glassnet", "/", "brand")
        with box(tag="nav", aria_label="Pages") as pages:
            for name, address in PAGES.items():
                link(name, address, "btn quiet", aria_current="page" if name == current else None)
        if current == "Lab":  # its buttons fill a phone's row, so there the pages fold into a menu
            pages.props["popover"] = "auto"
            menu = button("Pages", None, "quiet menu", icon="menu", bare=True, popovertarget=pages.html_id)
            menu.move(bar, 1)
        actions = box("page-actions")
        with box("actions"):
            account_button(ui.context.client.request.state.user)
            theme = button("Switch between light and dark", None, "quiet", icon="theme", bare=True)
            theme.on("click", js_handler="() => glassnet.switchTheme()")
    return actions
