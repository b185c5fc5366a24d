import pytest

from glassnet.service.identity import new_token
from glassnet.service.refusals import OverQuota
from tests.stores import PASSWORD, age, everything, register, rows, snapshot, source


def sized(kilobytes):
    return snapshot(file=bytes(kilobytes * 1000))


def tabs(services, token):
    return [entry.id for entry in services.drafts.list(token)]


def test_a_guest_has_less_room_than_a_user_and_a_refusal_changes_nothing(make_services):
    services, guest = make_services({"guest_mb": 0.1, "user_mb": 0.3}), new_token()
    services.experiments.save(guest, None, sized(60))
    services.drafts.save(guest, "tab", sized(10))
    before = everything(services)
    for save in (
        lambda: services.experiments.save(guest, None, sized(60)),
        lambda: services.links.create(guest, sized(60)),
        lambda: services.drafts.save(guest, "another", sized(60)),
        lambda: services.datasets.save(guest, None, source(items=10_000)),
        lambda: services.experiments.save(guest, None, snapshot(sources=[source(items=10_000)])),
    ):
        with pytest.raises(OverQuota, match=r"of your 0\.1 MB.*log in"):
            save()
        assert everything(services) == before
    user = services.accounts.register(guest, "Ada", PASSWORD)
    services.experiments.save(user, None, sized(230))
    assert services.accounts.usage(user).used_bytes == services.accounts.usage(user).allowed_bytes == 300_000


def test_the_oldest_drafts_make_way(make_services):
    services, guest = make_services({"guest_mb": 0.1, "drafts": 3}), new_token()
    for tab in "abcad":
        services.drafts.save(guest, tab, sized(30))
    assert tabs(services, guest) == ["d", "a", "c"]
    services.experiments.save(guest, None, sized(50))
    assert tabs(services, guest) == ["d"]


def test_data_counts_once_and_not_at_all_for_users_of_a_public_set(make_services):
    services, student = make_services({"guest_mb": 0.01}), new_token()
    teacher = register(services, "Teacher")
    id, _ = services.datasets.save(teacher, None, source(items=10_000), public=True)
    size, data = services.datasets.entry(teacher, id).size, [services.datasets.open(student, id)]
    for token in (teacher, student):
        services.experiments.save(token, None, snapshot(file=b"1234", sources=data))
    assert [services.accounts.usage(token).used_bytes for token in (teacher, student)] == [size + 4, 4]


def test_guests_together_cannot_fill_the_disk_or_push_out_each_others_work(make_services):
    services, first, second = make_services({"all_guests_mb": 0.1}), new_token(), new_token()
    services.drafts.save(first, "tab", sized(50))
    services.experiments.save(first, None, sized(30))
    with pytest.raises(OverQuota, match="guests"):
        services.drafts.save(second, "tab", sized(50))
    services.experiments.save(register(services, "Ada"), None, sized(500))
    age(services, "works", "changed", 2)
    services.drafts.save(second, "tab", sized(50))
    assert tabs(services, first) == [] and len(services.experiments.list(first)) == 1


def test_over_a_lowered_quota_one_can_still_open_shrink_and_delete(make_services):
    guest = new_token()
    id, version = make_services().experiments.save(guest, None, sized(200))
    services = make_services({"guest_mb": 0.1})
    assert len(services.experiments.open(guest, id)[0].file) == 200_000
    services.experiments.save(guest, id, sized(150), version)
    services.experiments.delete(guest, id)
    assert services.accounts.usage(guest).used_bytes == 0


def test_the_number_of_items_is_limited_but_not_for_drafts(make_services):
    services, guest = make_services({"items": 2}), new_token()
    dataset, _ = services.datasets.save(guest, None, source())
    services.links.create(guest, snapshot())
    with pytest.raises(OverQuota, match="2 saved items"):
        services.datasets.copy(guest, dataset)
    services.drafts.save(guest, "tab", snapshot())
    assert tabs(services, guest) == ["tab"]


def test_the_teacher_can_clear_out_idle_guests(services):
    idle, recent, user = new_token(), new_token(), register(services, "Ada")
    services.datasets.save(idle, None, source())
    services.experiments.save(user, None, snapshot())
    age(services, "owners", "active", 31)
    services.experiments.save(recent, None, snapshot())
    assert services.admin.remove_guests(idle_days=30) == 1
    assert len(rows(services, "works")) == 2 and rows(services, "blobs") == []


def test_looking_through_saved_work_pushes_out_no_unsaved_draft(make_services):
    services, guest = make_services({"drafts": 3}), new_token()
    services.drafts.save(guest, "unsaved", snapshot(mark=0))
    for mark in range(1, 5):
        services.experiments.save(guest, None, snapshot(mark=mark))
        services.drafts.save(guest, f"opened-{mark}", snapshot(mark=mark))
    assert [entry.id for entry in services.drafts.list(guest)] == ["opened-4", "opened-3", "unsaved"]
    assert [entry.id for entry in services.drafts.unsaved(guest)] == ["unsaved"]
