import pytest

from glassnet.service.identity import new_token
from glassnet.service.progress import Bookmark
from glassnet.service.refusals import LoggedOut
from tests.stores import PASSWORD, register, rows


def test_progress_is_kept_for_its_owner_alone(services, make_services):
    guest = new_token()
    services.progress.note(guest, "neuron", 0, done=True)
    services.progress.note(guest, "neuron", 1)
    services.progress.note(guest, "neuron", 0)
    assert make_services().progress.bookmarks(guest) == {"neuron": Bookmark(0, frozenset({0}))}
    assert services.progress.bookmarks(new_token()) == {}


def test_a_guests_progress_joins_the_accounts_and_goes_with_it(services):
    ada, guest = register(services, "Ada"), new_token()
    services.progress.note(ada, "neuron", 0, done=True)
    services.progress.note(guest, "neuron", 2, done=True)
    services.progress.note(guest, "layers", 1)
    again = services.accounts.log_in(guest, "Ada", PASSWORD)
    assert services.progress.bookmarks(ada) == {
        "neuron": Bookmark(2, frozenset({0, 2})),
        "layers": Bookmark(1),
    }
    with pytest.raises(LoggedOut):
        services.progress.note(guest, "neuron", 3)
    services.accounts.delete(again, PASSWORD)
    assert rows(services, "progress") == []
