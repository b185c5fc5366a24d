"""Taking up a lesson when a tab arrives in the Lab: the one in its address, or the one that it was in."""

import asyncio

from glassnet.service.live.tutor import Tutor
from glassnet.web.lab.lab import Lab


async def tutor_for(lab: Lab) -> Tutor | None:
    """None for a tab that has nothing to do with lessons, which then costs nothing."""
    asked = lab.client.request.query_params.get("lesson")
    if asked is None and lab.bench.desk.place is None:
        return None
    tutor = await asyncio.to_thread(Tutor, lab.services, lab.bench)
    if asked is not None:
        await lab.do(tutor.open, asked)
    return tutor
