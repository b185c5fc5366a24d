"""Every operation, tried by the owner, by another user, by a guest and with a token that has ended."""

import inspect
from types import SimpleNamespace

import pytest

from glassnet.errors import InputError
from glassnet.service.identity import new_token
from glassnet.service.refusals import LoggedOut, NotAllowed, NotFound
from tests.stores import PASSWORD, everything, register, snapshot, source

# What follows the token in each call on one stored thing. Deleting comes last, as the owner really does it.
ON_ONE = {
    "datasets.open": lambda id: (id,),
    "datasets.entry": lambda id: (id,),
    "datasets.copy": lambda id: (id,),
    "datasets.save": lambda id: (id, source("changed", 9), 1),
    "datasets.rename": lambda id: (id, "renamed"),
    "datasets.set_public": lambda id: (id, False),
    "datasets.delete": lambda id: (id,),
    "experiments.open": lambda id: (id,),
    "experiments.copy": lambda id: (id,),
    "experiments.save": lambda id: (id, snapshot("changed"), 1),
    "experiments.rename": lambda id: (id, "renamed"),
    "experiments.delete": lambda id: (id,),
    "drafts.open": lambda id: (id,),
    "drafts.rename": lambda id: (id, "renamed"),
    "drafts.delete": lambda id: (id,),
    "links.rename": lambda id: (id, "renamed"),
    "links.delete": lambda id: (id,),
}
ON_ONES_OWN = {
    "accounts.who": (),
    "accounts.usage": (),
    "accounts.change_password": (PASSWORD, "another secret"),
    "accounts.delete": (PASSWORD,),
    "datasets.list": (),
    "experiments.free_name": ("name",),
    "experiments.list": (),
    "drafts.list": (),
    "drafts.unsaved": (),
    "drafts.save": ("tab", snapshot()),
    "links.list": (),
    "links.create": (snapshot(),),
    "links.private_sources": ([],),
}
NEED_NO_IDENTITY = {
    "accounts.announce_ended",
    "accounts.listen",
    "accounts.register",
    "accounts.log_in",
    "accounts.log_out",
    "links.open",
    "links.revoked_among",
}


def outcome(services, operation, token, *arguments):
    """None if it worked, else the kind of refusal. A refusal must leave everything as it was."""
    part, method = operation.split(".")
    before = everything(services)
    try:
        getattr(getattr(services, part), method)(token, *arguments)
    except InputError as refusal:
        assert everything(services) == before, operation
        return type(refusal)


@pytest.fixture(params=["a user's", "a guest's"])
def world(request, services):
    owner, data = register(services, "Ada") if request.param == "a user's" else new_token(), source()
    services.drafts.save(owner, "tab", snapshot(sources=[data]))
    ids = {
        "datasets": services.datasets.save(owner, None, data)[0],
        "experiments": services.experiments.save(owner, None, snapshot(sources=[data]))[0],
        "drafts": "tab",
        "links": services.links.create(owner, snapshot(sources=[data])),
    }
    return SimpleNamespace(owner=owner, ids=ids, strangers=[register(services, "Bob"), new_token()])


def test_the_tables_here_cover_every_operation(services):
    offered = {
        f"{part}.{name}"
        for part in ("accounts", "datasets", "experiments", "drafts", "links")
        for name, _ in inspect.getmembers(getattr(services, part), inspect.ismethod)
        if not name.startswith("_")
    }
    assert offered == {*ON_ONE, *ON_ONES_OWN, *NEED_NO_IDENTITY}


def test_private_things_exist_for_their_owner_alone(services, world):
    for part, id in world.ids.items():
        assert [entry.id for entry in getattr(services, part).list(world.owner)] == [id]
        assert [getattr(services, part).list(token) for token in world.strangers] == [[], []]
    for operation, arguments_for in ON_ONE.items():
        arguments = arguments_for(world.ids[operation.split(".")[0]])
        tokens = [*world.strangers, world.owner]
        outcomes = [outcome(services, operation, token, *arguments) for token in tokens]
        assert outcomes == [NotFound, NotFound, None], operation


def test_a_public_dataset_is_for_all_to_use_and_for_its_owner_to_change(services):
    owner, strangers = register(services, "Ada"), [register(services, "Bob"), new_token()]
    id, _ = services.datasets.save(owner, None, source(), public=True)
    for operation in (name for name in ON_ONE if name.startswith("datasets.")):
        expected = None if operation.endswith(("open", "entry", "copy")) else NotAllowed
        expected = NotFound if operation.endswith("delete") else expected  # it is private again by then
        if operation.endswith("set_public"):
            assert {outcome(services, "datasets.delete", token, id) for token in strangers} == {NotAllowed}
        arguments = ON_ONE[operation](id)
        outcomes = [outcome(services, operation, token, *arguments) for token in [*strangers, owner]]
        assert outcomes == [expected, expected, None], operation


def test_an_ended_or_malformed_token_can_do_nothing(services, world):
    services.accounts.register(world.owner, "Carol", PASSWORD)
    calls = ON_ONES_OWN | {name: made(world.ids[name.split(".")[0]]) for name, made in ON_ONE.items()}
    for operation, arguments in calls.items():
        outcomes = {outcome(services, operation, token, *arguments) for token in (world.owner, "")}
        assert outcomes == {LoggedOut}, operation


def test_only_a_links_own_id_opens_without_identity(services, world):
    assert services.links.open(world.ids["links"])[0].file == b"weights"
    stored = everything(services)
    others = {row[0] for table in ("blobs", "datasets", "works") for row in stored[table]} - {
        world.ids["links"]
    }
    for id in [*others, source().hash, "", "a\0b", "' OR 1=1 --"]:
        assert outcome(services, "links.open", id) is NotFound
        for part in ("datasets", "experiments", "drafts"):
            assert outcome(services, f"{part}.open", world.strangers[0], id) is NotFound


def test_a_link_cannot_be_changed_as_an_experiment(services, world):
    arguments = ON_ONE["experiments.save"](world.ids["links"])
    assert outcome(services, "experiments.save", world.owner, *arguments) is NotFound


def test_the_same_tab_id_is_a_separate_draft_for_each_owner(services, world):
    services.drafts.save(world.strangers[1], "tab", snapshot(file=b"other"))
    assert services.drafts.open(world.owner, "tab")[0].file == b"weights"
