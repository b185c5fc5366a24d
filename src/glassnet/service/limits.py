"""Quotas: what an owner stores, and what gives way when it is too much."""

import time

from sqlalchemy import CompoundSelect, func, select, union
from sqlalchemy.orm import Session

from glassnet.service.config import MB, Quotas
from glassnet.service.identity import DAY
from glassnet.service.refusals import OverQuota
from glassnet.storage.models import BlobRow, DatasetRow, OwnerRow, UseRow, WorkRow


def allowance(quotas: Quotas, user_name: str | None) -> int:
    return int((quotas.guest_mb if user_name is None else quotas.user_mb) * MB)


def recount(session: Session, owner: OwnerRow) -> None:
    """Add up the owner's files and data. Data counts once, and not at all if somebody else published it."""
    held: CompoundSelect[str] = union(
        select(DatasetRow.blob_hash).where(DatasetRow.owner_id == owner.id),
        select(UseRow.blob_hash).join(WorkRow).where(WorkRow.owner_id == owner.id),
    )
    published = select(DatasetRow.blob_hash).where(
        DatasetRow.public_key.is_not(None), DatasetRow.owner_id != owner.id
    )
    data = select(func.sum(BlobRow.size)).where(BlobRow.hash.in_(held), BlobRow.hash.not_in(published))
    files = select(func.sum(WorkRow.size)).where(WorkRow.owner_id == owner.id)
    sizes = session.execute(select(data.scalar_subquery(), files.scalar_subquery())).one()
    owner.used_bytes = sum(int(size or 0) for size in sizes)


def check_item_count(session: Session, quotas: Quotas, owner: OwnerRow) -> None:
    """Call before adding a dataset, an experiment or a link."""
    datasets = select(func.count()).where(DatasetRow.owner_id == owner.id)
    works = select(func.count()).where(WorkRow.owner_id == owner.id, WorkRow.kind != "draft")
    if sum(session.scalars(query).one() for query in (datasets, works)) >= quotas.items:
        raise OverQuota(
            f"You have {quotas.items} saved items, which is the limit. Delete some in the Library."
        )


def saved_marks(session: Session, owner_id: str) -> set[int]:
    """Two snapshots of the same work have the same mark in their summaries."""
    saved = select(WorkRow.summary).where(WorkRow.owner_id == owner_id, WorkRow.kind == "experiment")
    return {summary["mark"] for summary in session.scalars(saved) if "mark" in summary}


def drafts_by_worth(session: Session, owner_id: str) -> list[WorkRow]:
    """Unsaved work, then what was only opened, then what a saved experiment holds too. Each newest first."""
    saved = saved_marks(session, owner_id)
    drafts = select(WorkRow).where(WorkRow.owner_id == owner_id, WorkRow.kind == "draft")
    return sorted(
        session.scalars(drafts.order_by(WorkRow.changed.desc())),
        key=lambda draft: (draft.summary.get("mark") in saved, draft.summary.get("only_opened", False)),
    )


def make_room(session: Session, quotas: Quotas, owner: OwnerRow, saved_id: str) -> None:
    """Call after storing something. Old drafts give way to it; if that is not enough, it is refused."""
    before = owner.used_bytes
    recount(session, owner)
    if owner.used_bytes <= before:
        return  # whoever is over a quota may still save something smaller
    limit = allowance(quotas, owner.name)
    while owner.used_bytes > limit:
        others = (draft for draft in reversed(drafts_by_worth(session, owner.id)) if draft.id != saved_id)
        if not _drop(session, next(others, None)):
            raise OverQuota(
                f"Saving this would take {owner.used_bytes / MB:.1f} MB of your {limit / MB:g} MB. "
                f"Delete something in the Library{'' if owner.name else ', or log in for more room'}."
            )
    other_drafts = select(WorkRow).where(WorkRow.kind == "draft", WorkRow.id != saved_id)
    oldest = other_drafts.order_by(WorkRow.changed).limit(1)
    is_guest = OwnerRow.name_key.is_(None)
    all_guests = select(func.sum(OwnerRow.used_bytes)).where(is_guest)
    while owner.name is None and session.scalars(all_guests).one() > quotas.all_guests_mb * MB:
        abandoned = oldest.join(OwnerRow).where(is_guest, WorkRow.changed < time.time() - DAY)
        if not _drop(session, session.scalar(abandoned)):
            raise OverQuota("This server has no more room for guests' work. Log in to save it.")


def _drop(session: Session, draft: WorkRow | None) -> bool:
    if draft is None:
        return False
    session.delete(draft)
    recount(session, session.get_one(OwnerRow, draft.owner_id))
    return True
