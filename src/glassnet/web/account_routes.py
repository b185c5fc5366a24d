"""The account actions. They replace the cookie, which only a plain HTTP response can do.

Each takes a JSON object and answers {"name": user name or null}, or {"error": one line} with a 4xx status.
"""

from collections.abc import Callable
from functools import partial

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Request

from glassnet.errors import InputError
from glassnet.records import Record
from glassnet.service.accounts import Accounts
from glassnet.service.live.benches import Benches
from glassnet.service.passwords import AT_ONCE
from glassnet.web.guards import token_of

Answer = dict[str, str | None]


class Password(Record):
    password: str


class Login(Password):
    name: str
    stay: bool = False  # logged in, after the browser has closed


class NewPassword(Password):
    new_password: str
    stay: bool = False


def account_routes(accounts: Accounts, benches: Benches) -> APIRouter:
    router = APIRouter(prefix="/account")
    hashing = CapacityLimiter(AT_ONCE)  # a queue of logins waits here, and leaves the threads to others

    async def replace_token(request: Request, action: Callable[..., str], *fields: str, stay: bool) -> Answer:
        address = request.client.host if request.client else ""
        call = partial(action, token_of(request), *fields, address)
        token = await to_thread.run_sync(call, limiter=hashing)
        request.state.token, request.state.lasting = token, stay
        return {"name": (await to_thread.run_sync(accounts.who, token)).name}

    @router.post("/register")
    async def register(request: Request, form: Login) -> Answer:
        return await replace_token(request, accounts.register, form.name, form.password, stay=form.stay)

    @router.post("/login")
    async def log_in(request: Request, form: Login) -> Answer:
        return await replace_token(request, accounts.log_in, form.name, form.password, stay=form.stay)

    @router.post("/logout")
    def log_out(request: Request) -> Answer:
        benches.save_all(token_of(request))
        try:
            request.state.token = accounts.log_out(token_of(request))
        except InputError as refusal:
            raise InputError(f"You are still logged in. {refusal}") from None
        return {"name": None}

    @router.post("/password")
    async def change_password(request: Request, form: NewPassword) -> Answer:
        return await replace_token(
            request, accounts.change_password, form.password, form.new_password, stay=form.stay
        )

    @router.post("/delete")
    async def delete(request: Request, form: Password) -> Answer:
        return await replace_token(request, accounts.delete, form.password, stay=True)  # as a guest

    return router
