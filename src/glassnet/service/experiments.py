"""Experiments that were saved by name."""

from dataclasses import replace

from glassnet.service.identity import active_owner
from glassnet.service.names import free_name, name_key
from glassnet.service.refusals import Conflict
from glassnet.service.works import PrivateWorks, Snapshot


class Experiments(PrivateWorks):
    kind = "experiment"

    def save(
        self, token: str, id: str | None, snapshot: Snapshot, version: int | None = None
    ) -> tuple[str, int]:
        """Store a new one, or replace the `version` that was opened. Returns the id and new version."""
        packed = self._pack(snapshot)
        with self._database.writing() as session:
            owner = active_owner(session, token)
            row = self._new_row(session, owner) if id is None else self._owned(session, owner.id, id)
            if id is not None and row.version != version:
                raise Conflict(
                    f"{row.name!r} was changed in another tab since you opened it. "
                    "Save yours as a copy, or open the newer one."
                )
            self._write(session, owner, row, snapshot, packed)
        return row.id, row.version

    def copy(self, token: str, id: str) -> str:
        """A copy under a free name. Returns its id."""
        snapshot, _ = self.open(token, id)
        return self.save(token, None, replace(snapshot, name=self.free_name(token, snapshot.name)))[0]

    def free_name(self, token: str, name: str) -> str:
        """`name`, with a number if one of the owner's experiments has it."""
        return free_name(name, {name_key(entry.name) for entry in self.list(token)})
