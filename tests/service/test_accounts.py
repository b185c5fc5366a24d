import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from glassnet.errors import InputError
from glassnet.service import accounts, passwords
from glassnet.service.identity import fingerprint, new_token
from glassnet.service.refusals import Conflict, LoggedOut, NotAllowed, NotFound, TooOften
from glassnet.service.throttle import Throttle
from tests.stores import PASSWORD, age, everything, register, rows, snapshot, source


def has_ended(services, token):
    try:
        services.accounts.who(token)
    except LoggedOut:
        return True
    return False


def test_a_guest_leaves_no_row_until_saving_and_keeps_one_identity(services):
    guest = new_token()
    before = services.accounts.who(guest)
    services.datasets.list(guest)
    assert services.accounts.log_out(guest) == guest
    assert not any(everything(services).values())
    services.drafts.save(guest, "tab", snapshot())
    assert services.accounts.who(guest) == before and before.name is None


def test_neither_tokens_nor_passwords_are_stored(services):
    guest, user = new_token(), register(services, "Ada")
    services.drafts.save(guest, "tab", snapshot())
    stored = repr(everything(services))
    assert "$argon2id$" in stored
    assert not any(secret in stored for secret in (guest, user, PASSWORD))


@pytest.mark.parametrize("entry", ["register", "log_in"])
def test_a_guests_work_follows_them_in_and_the_old_token_ends(services, entry):
    if entry == "log_in":
        register(services, "Ada")
    guest, data = new_token(), source()
    dataset, _ = services.datasets.save(guest, None, data)
    experiment, _ = services.experiments.save(guest, None, snapshot(sources=[data]))
    link = services.links.create(guest, snapshot())
    services.drafts.save(guest, "tab", snapshot(file=b"draft"))
    used = services.accounts.usage(guest).used_bytes

    token = getattr(services.accounts, entry)(guest, "Ada", PASSWORD)

    assert has_ended(services, guest) and services.accounts.who(token).name == "Ada"
    assert services.datasets.open(token, dataset).hash == data.hash
    assert services.experiments.open(token, experiment)[0].file == b"weights"
    assert services.drafts.open(token, "tab")[0].file == b"draft"
    assert [entry.id for entry in services.links.list(token)] == [link]
    assert services.accounts.usage(token).used_bytes == used > 0
    assert len(rows(services, "owners")) == 1


def test_logging_in_keeps_both_datasets_of_one_name_and_the_tabs_newer_draft(services):
    user, guest = register(services, "Ada"), new_token()
    for token, seed in ((user, 1), (guest, 2)):
        services.datasets.save(token, None, source("cars", seed))
        services.drafts.save(token, "tab", snapshot(file=bytes([seed])))
    services.datasets.save(guest, None, source("cars (2)", 3))
    token = services.accounts.log_in(guest, "Ada", PASSWORD)
    listed = services.datasets.list(token)
    assert len({entry.name for entry in listed}) == len({entry.hash for entry in listed}) == 3
    assert services.drafts.open(token, "tab")[0].file == b"\x02"


def test_logging_in_as_somebody_else_hands_over_nothing(services):
    ada, _, heard = register(services, "Ada"), register(services, "Bob"), []
    services.experiments.save(ada, None, snapshot())
    services.accounts.listen(lambda *change: heard.append(change))
    bob = services.accounts.log_in(ada, "Bob", PASSWORD)
    assert services.experiments.list(bob) == [] and heard == [(fingerprint(ada), None)]


def test_logging_out_ends_one_browser_only(services):
    first = register(services, "Ada")
    second = services.accounts.log_in(new_token(), "Ada", PASSWORD)
    after = services.accounts.log_out(first)
    assert has_ended(services, first) and not has_ended(services, second)
    assert services.accounts.who(after).name is None


def test_a_new_password_ends_every_login_and_tells_listeners(services):
    heard, guest = [], new_token()
    services.accounts.listen(lambda *change: heard.append(change))
    here = services.accounts.register(guest, "Ada", PASSWORD)
    assert heard == [(fingerprint(guest), here)]
    elsewhere = services.accounts.log_in(new_token(), "Ada", PASSWORD)
    heard.clear()
    with pytest.raises(NotAllowed):
        services.accounts.change_password(here, "a wrong guess", "another secret")
    renewed = services.accounts.change_password(here, PASSWORD, "another secret")
    assert heard == [(fingerprint(here), renewed), (fingerprint(elsewhere), None)]
    assert [has_ended(services, token) for token in (here, elsewhere, renewed)] == [True, True, False]
    with pytest.raises(NotAllowed):
        services.accounts.log_in(new_token(), "Ada", PASSWORD)
    assert services.accounts.log_in(new_token(), "Ada", "another secret")


def test_a_login_that_overlaps_a_password_reset_fails(services, monkeypatch):
    register(services, "Ada")

    def reset_meanwhile(password, stored):
        services.admin.reset_password("Ada")
        return passwords.is_password(password, stored)

    monkeypatch.setattr(accounts, "is_password", reset_meanwhile)
    with pytest.raises(NotAllowed):
        services.accounts.log_in(new_token(), "Ada", PASSWORD)


def test_deleting_an_account_takes_its_data_but_not_other_peoples_experiments(services):
    ada, bob = register(services, "Ada"), register(services, "Bob")
    shared, _ = services.datasets.save(ada, None, source("shared", 1), public=True)
    link = services.links.create(ada, snapshot(sources=[source("secret", 2)]))
    kept, _ = services.experiments.save(bob, None, snapshot(sources=[services.datasets.open(bob, shared)]))
    with pytest.raises(NotAllowed):
        services.accounts.delete(ada, "a wrong guess")
    services.accounts.delete(ada, PASSWORD)
    assert has_ended(services, ada) and services.datasets.list(bob) == []
    with pytest.raises(NotFound):
        services.links.open(link)
    assert services.experiments.open(bob, kept)[0].sources[0].hash == source("shared", 1).hash
    assert len(rows(services, "blobs")) == 1
    assert services.links.list(register(services, "Ada")) == [] and has_ended(services, ada)


def test_a_login_ends_after_90_days(services):
    token = register(services, "Ada")
    age(services, "logins", "created", 89)
    assert not has_ended(services, token)
    age(services, "logins", "created", 2)
    services.admin.tidy()
    assert has_ended(services, token)
    age(services, "logins", "created", 310)
    services.admin.tidy()
    assert rows(services, "logins") == []


@pytest.mark.parametrize("typed", ["zoë li", " ZOË  LI ", "Zoe\u0308 Li", "Zoë\u200b Li"])
def test_a_user_name_is_the_same_however_it_is_typed(services, typed):
    services.accounts.register(new_token(), "Zoë Li", "caf\u00e9 au lait")
    with pytest.raises(Conflict, match="taken"):
        register(services, typed)
    assert (
        services.accounts.who(services.accounts.log_in(new_token(), typed, "cafe\u0301 au lait")).name
        == "Zoë Li"
    )


def test_bad_names_and_passwords_are_named(services):
    for name, password, message in [
        (" ", PASSWORD, "user name is empty"),
        ("x" * 41, PASSWORD, "41 characters"),
        ("a\0b", PASSWORD, "control character"),
        ("a\ud800", PASSWORD, "control character"),
        ("Ada", "short", "5 characters. Use 8 to 200"),
        ("Ada", "x" * 201, "201 characters"),
    ]:
        with pytest.raises(InputError, match=message):
            services.accounts.register(new_token(), name, password)


def test_an_unknown_name_and_a_wrong_password_get_the_same_answer(services):
    register(services, "Ada")
    answers = set()
    for name in ("Ada", "Nobody"):
        with pytest.raises(NotAllowed) as refusal:
            services.accounts.log_in(new_token(), name, "a wrong guess")
        answers.add(str(refusal.value))
    assert len(answers) == 1


def test_closed_registration_leaves_accounts_to_the_teacher(make_services):
    services = make_services(registration_open=False)
    with pytest.raises(NotAllowed, match="closed"):
        register(services, "Ada")
    password = services.admin.add_user("Ada")
    assert services.accounts.who(services.accounts.log_in(new_token(), "Ada", password)).name == "Ada"


def test_one_of_many_gets_a_name_that_all_ask_for_together(make_services):
    processes = [make_services(), make_services()]
    with ThreadPoolExecutor(6) as pool:
        attempts = [pool.submit(register, processes[i % 2], "Ada") for i in range(6)]
    assert sorted(type(a.exception()).__name__ for a in attempts) == ["Conflict"] * 5 + ["NoneType"]


def test_guessing_is_stopped_without_locking_out_the_class(services, monkeypatch):
    monkeypatch.setattr(accounts, "is_password", lambda password, _: password == PASSWORD)
    register(services, "Ada"), register(services, "Bob")

    def log_in(name, password, address):
        try:
            services.accounts.log_in(new_token(), name, password, address)
        except InputError as refusal:
            return type(refusal)

    assert {log_in(f"student {i}", "a typo", "school") for i in range(120)} == {NotAllowed}
    assert [log_in("ada", "a guess", "school") for _ in range(40)] == [NotAllowed] * 10 + [TooOften] * 30
    assert log_in("Ada", PASSWORD, "school") is TooOften
    assert log_in("Bob", PASSWORD, "school") is None
    assert log_in("Ada", PASSWORD, "home") is None
    assert [log_in("Bob", "a guess", f"place {i}") for i in range(31)] == [NotAllowed] * 30 + [TooOften]


def test_a_throttle_opens_again_however_often_it_refused():
    now = 0
    throttle = Throttle(attempts=1, seconds=60, clock=lambda: now)
    throttle.attempt("key")
    for now in (1, 30, 59):
        with pytest.raises(TooOften, match=f"Wait {60 - now} seconds"):
            throttle.attempt("key")
    now = 60
    throttle.attempt("key")


def test_only_two_passwords_are_hashed_at_once(monkeypatch):
    inside, crowds = set(), []

    class Hasher:
        def hash(self, _password):
            inside.add(threading.get_ident())
            time.sleep(0.02)
            crowds.append(len(inside))
            inside.remove(threading.get_ident())

    monkeypatch.setattr(passwords, "_hasher", Hasher())
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(passwords.hash_password, [PASSWORD] * 8))
    assert len(crowds) == 8 and max(crowds) <= 2
