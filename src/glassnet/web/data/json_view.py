"""A list of items as JSON, with the schema's help beside it."""

import json
from typing import Any

from glassnet.data.items import ItemSet
from glassnet.data.manual import read_json
from glassnet.data.manual_schema import SCHEMA
from glassnet.data.manual_writing import write_json
from glassnet.service.reading import read_apart
from glassnet.web.components.typing import Typing
from glassnet.web.data.draft import Draft
from glassnet.web.page import Page
from glassnet.web.transfers import Files, send_file
from glassnet.web.widgets import box, button, text

MOST_VALUES = 200_000  # a text field with more is too slow to type in
OBJECTS = {
    "ItemKeys": "An item",
    "LayerKeys": "A layer",
    "TrainingKeys": "trainingSettings",
    "InitKeys": "init",
}


def lists_items(items: ItemSet) -> bool:
    return items.raw.size + items.targets.size <= MOST_VALUES


def json_text(items: ItemSet) -> str:
    return write_json(items, with_items=lists_items(items))


def json_view(page: Page, draft: Draft, start: str) -> Typing:
    kept = None if lists_items(draft.items) else draft.items

    def read(files: Files) -> None:
        (content,) = files.values()
        draft.change(read_apart(len(content), read_json, draft.name, content, kept))
        draft.new_row = {}

    with box("json-view"):
        with box("stack"):
            if kept:
                text(
                    f"The {len(kept):,} items are too many to list here. They stay unless you list others.",
                    "note",
                )
            field = Typing("JSON", read, start=start, checking=True)
            text("To draw items with the Vector Helper, give a matrix and switch to Table.", "soft small")
        with box("stack schema", tabindex=0, role="group", aria_label="The keys"):
            _keys("The dataset", SCHEMA)
            for name, title in OBJECTS.items():
                _keys(title, SCHEMA["$defs"][name])
            button(
                "JSON Schema",
                lambda: send_file(
                    page, "glassnet-dataset.schema.json", json.dumps(SCHEMA, indent=2).encode()
                ),
                icon="download",
                help="For checking a file in another editor.",
            )
    return field


def _keys(title: str, schema: dict[str, Any]) -> None:
    """The required keys come first, and those of a preset last."""
    required = schema.get("required", ())
    last = SCHEMA["$defs"]["PresetKeys"]["properties"]
    text(title, "eyebrow", "h3")
    with box("small", "dl"):
        for key, about in sorted(
            schema["properties"].items(), key=lambda pair: (pair[0] not in required, pair[0] in last)
        ):
            with box(tag="dt"):
                text(key, tag="code")
                text(f" {_kind(about)}{', required' * (key in required)}", "soft", "span")
            text(about.get("description", ""), tag="dd")


def _kind(about: dict[str, Any]) -> str:
    about = about.get("anyOf", [about])[0]
    if choices := about.get("enum") or ("const" in about and [about["const"]]):
        return " or ".join(map(json.dumps, choices))
    if about.get("type") == "array":
        each = _kind(about.get("items") or about["prefixItems"][0])
        return f"list of {about.get('maxItems', '')} {each}s".replace("  ", " ")
    return str(about.get("type", "object"))
