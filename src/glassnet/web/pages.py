"""The site's pages."""

from fastapi import FastAPI
from nicegui import ui

from glassnet.service.services import Services


def register(app: FastAPI, services: Services) -> None:
    ui.page("/")(lambda: ui.label("Glassnet"))
