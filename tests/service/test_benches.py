"""Open workbenches and the database: what is saved, what follows a login, and what a link carries."""

from contextlib import closing

import numpy as np
import pytest

import glassnet as gn
from glassnet.errors import InputError
from glassnet.service.identity import new_token
from glassnet.service.live import benches as benches_module
from glassnet.service.live import edits
from glassnet.service.live.benches import Benches
from glassnet.service.live.keeping import save_as, set_name, set_notes
from glassnet.service.live.snapshots import experiment_of, snapshot_of, snapshot_to_share
from glassnet.service.live.workbench import Desk
from glassnet.service.refusals import Busy, Conflict, NotAllowed, NotFound, Unreadable
from tests.stores import PASSWORD, register, snapshot, source


@pytest.fixture
def make_benches(services):
    """Each call stands for one more process."""
    made = []

    def make(capacity=10):
        made.append(Benches(services.drafts, capacity))
        return made[-1]

    yield make
    for benches in made:
        benches.close()


@pytest.fixture
def benches(services, make_benches):
    benches = make_benches()
    services.accounts.listen(benches.token_ended)
    return benches


def xor():
    return gn.Experiment(gn.load("xor"))


def draft(services, token, bench):
    return experiment_of(services.drafts.open(token, bench.id)[0])


def test_a_first_visit_is_stored_only_once_it_is_touched(services, benches):
    token = new_token()
    bench = benches.create(token, xor(), stored=True)
    benches.save_all(token)
    assert services.drafts.list(token) == []
    bench.step()
    benches.save_all(token)
    assert draft(services, token, bench).epoch == 1


@pytest.mark.parametrize("overtaken", [False, True])
def test_unsaved_edits_follow_a_guest_in(services, make_benches, overtaken):
    """An autosave, or the check for ended logins, may notice the old token's end before the new one is known."""
    benches, guest = make_benches(), new_token()
    old = benches.create(guest, xor())
    edits.add_layer(old)
    set_notes(old, "just typed")
    if overtaken:
        services.accounts.listen(lambda ended, _: (benches.save(old), benches.token_ended(ended, None)))
    services.accounts.listen(benches.token_ended)
    user = services.accounts.register(guest, "Ada", PASSWORD)

    new = benches.get(user, old.id)
    assert old.closed and not new.closed and len(new.undo.past) == 1
    assert draft(services, user, new).notes == "just typed"
    with pytest.raises(NotFound):
        benches.get(guest, old.id)


def test_one_users_run_never_passes_to_the_next_who_logs_in(services, benches):
    ada, _ = register(services, "Ada"), register(services, "Bob")
    bench = benches.create(ada, xor())
    bob = services.accounts.log_in(ada, "Bob", PASSWORD)
    assert bench.closed
    with pytest.raises(NotFound):
        benches.resume(bob, bench.id)


@pytest.mark.parametrize("command", ["reset_password", "remove_user"])
def test_a_bench_closes_when_the_teacher_ends_its_login(services, make_services, benches, command):
    ada = register(services, "Ada")
    edited, idle = benches.create(ada, xor()), benches.create(ada, xor(), stored=True)
    guests = benches.create(new_token(), xor())
    getattr(make_services().admin, command)("Ada")
    benches.save(edited)
    assert edited.closed
    services.accounts.announce_ended(benches.tokens)
    assert idle.closed and not guests.closed


def test_a_run_left_behind_in_one_process_never_overwrites_the_next(services, make_benches):
    token, first, second = new_token(), make_benches(), make_benches()
    behind = first.create(token, xor())
    first.save(behind)
    ahead = second.resume(token, behind.id)
    set_notes(ahead, "newer")
    second.save(ahead)
    behind.step()
    first.save(behind)
    assert behind.closed and draft(services, token, ahead).notes == "newer"
    assert first.resume(token, behind.id).experiment.notes == "newer"


def test_a_damaged_draft_is_named_and_an_unknown_desk_is_replaced(services, benches):
    token, whole = new_token(), snapshot_of(xor())
    services.drafts.save(token, "damaged", snapshot(file=whole.file[:-9]))
    with pytest.raises(Unreadable, match="damaged"):
        benches.resume(token, "damaged")
    whole.summary["desk"] = {"unheard of": 1}
    services.drafts.save(token, "odd", whole)
    assert benches.resume(token, "odd").desk == Desk()


def test_a_report_is_read_only_unsaved_and_outside_the_labs_capacity(services, make_benches, monkeypatch):
    benches, token = make_benches(capacity=1), new_token()
    shown = benches.exhibit(token, xor(), Desk())
    benches.create(new_token(), xor())
    for change in (shown.play, shown.step, lambda: edits.add_layer(shown), lambda: edits.reset(shown)):
        with pytest.raises(NotAllowed):
            change()
    benches.save_all(token)
    assert services.drafts.list(token) == []
    with pytest.raises(NotFound):
        benches.resume(token, shown.id)
    with pytest.raises(Busy):
        benches.exhibit(token, xor(), Desk())
    monkeypatch.setattr(benches_module, "ABSENT_AFTER_SECONDS", -1)
    benches.exhibit(token, xor(), Desk())
    assert shown.closed


def test_a_link_carries_no_private_data_of_earlier_runs(services):
    secret, own = source("secret", 1), source("own", 2)
    experiment = gn.Experiment(secret.dataset(secret.default_options))
    for data in (gn.load("xor"), own.dataset(own.default_options), None):
        experiment.run(1)
        experiment.reset(data=data)
    shared, _ = services.links.open(services.links.create(new_token(), snapshot_to_share(experiment)))
    assert [each.about.name for each in shared.sources] == ["own", "xor"]
    assert secret.hash.encode() not in shared.file
    assert [run.number for run in experiment_of(shared).runs] == [2, 3] and len(experiment.runs) == 3


def test_saving_from_a_stale_tab_is_refused_and_a_copy_gets_a_free_name(services, benches):
    token, experiments = new_token(), services.experiments
    first = benches.create(token, xor())
    save_as(first, experiments, "Mine", None)
    stale = benches.fork(token, first.id)
    first.step()
    save_as(first, experiments, "Mine", first.desk.saved_as)
    with pytest.raises(Conflict):
        save_as(stale, experiments, "Mine", stale.desk.saved_as)
    assert save_as(stale, experiments, "mine", None) == "mine (2)"
    saved = experiment_of(experiments.open(token, first.desk.saved_as[0])[0])
    assert np.array_equal(saved.network.get_parameters(), first.experiment.network.get_parameters())


def test_a_name_outlasts_undo_and_odd_notes_never_stop_a_save(services, benches):
    token = new_token()
    bench = benches.create(token, xor())
    edits.add_layer(bench)
    set_name(bench, "  Named \n later ")
    set_notes(bench, "nul \0, half an emoji \ud83d")
    bench.travel(back=True)
    with pytest.raises(InputError, match="50,000"):
        set_notes(bench, "x" * 50_001)
    benches.save(bench)
    saved = draft(services, token, bench)
    assert (saved.name, saved.notes) == ("Named later", "nul \0, half an emoji ?")


def test_the_usual_autosave_skips_the_quota_recount(services, benches, monkeypatch):
    token, data = new_token(), source()
    bench = benches.create(token, gn.Experiment(data.dataset(data.default_options)))
    benches.save(bench)
    monkeypatch.setattr("glassnet.service.works.make_room", lambda *_: pytest.fail("recounted"))
    bench.step()
    benches.save(bench)
    assert draft(services, token, bench).epoch == 1


def test_large_networks_share_a_budget_and_a_refused_edit_changes_nothing(make_benches):
    benches, data = make_benches(capacity=10), gn.load("xor")  # room for 3 million weights
    giant = benches.create(new_token(), gn.Experiment(data, hidden=[1600, 1600]))
    bench = benches.create(new_token(), gn.Experiment(data, hidden=[600, 600]))
    bench.step()
    weights, moments = bench.view.network.get_parameters(), list(bench.timeline.states)
    room = 3_000_000 - giant.view.network.n_parameters
    with pytest.raises(Busy, match=f"room for {room:,}"):
        edits.add_layer(bench)
    assert np.array_equal(bench.view.network.get_parameters(), weights)
    assert (bench.experiment.epoch, list(bench.timeline.states), bench.undo.past) == (1, moments, [])
    with pytest.raises(Busy, match="room for 250,000"):
        benches.create(new_token(), gn.Experiment(data, hidden=[600, 600]))
    with pytest.raises(Busy, match="room for 250,000"):
        benches.exhibit(new_token(), gn.Experiment(data, hidden=[600, 600]), Desk())
    benches.create(new_token(), gn.Experiment(gn.load("mnist")))
    benches.free(giant)
    edits.add_layer(bench)
    assert len(bench.view.setup.hidden) == 3


@pytest.mark.parametrize("quotas", [{"drafts": 7}, {"guest_mb": 0.1}])
def test_tabs_that_were_only_opened_push_out_no_unsaved_work(make_services, quotas):
    services, token, shared = make_services(quotas), new_token(), xor()
    shared.run(3)
    with closing(Benches(services.drafts, capacity=100)) as benches:
        trained, edited, noted = worked = [benches.create(token, xor()) for _ in range(3)]
        trained.step()
        edits.add_neurons(edited, 0, 1)
        set_notes(noted, "An idea")
        benches.save_all(token)
        services.drafts.save(token, "editor", snapshot(file=bytes(60_000)))
        for _ in range(30):
            opened = benches.create(token, experiment_of(snapshot_of(shared)))
            opened.arrange(tab="Maths")
            benches.save(opened)
        kept = {entry.id for entry in services.drafts.list(token)}
    assert len(kept) < 34 and kept >= {"editor", opened.id, *(bench.id for bench in worked)}
