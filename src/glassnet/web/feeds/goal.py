"""The feed of a lesson's goal: its checks, made on the run as it stands."""

from typing import Any

from glassnet.lessons.checks import Check
from glassnet.lessons.lesson import MOST_CHECKS
from glassnet.service.live.lesson_moves import scene_of
from glassnet.web.feeds.registry import Ask, Look, feed


@feed("goal", period=0.25)
def goal(look: Look, ask: Ask) -> dict[str, Any]:
    """`checks` are those of a step. A value that the student has to find is not given away."""
    scene, place = scene_of(look.bench, look.view), look.bench.desk.place
    typed, rows, met = place.typed if place else None, [], True
    for check in map(Check.model_validate, ask["checks"][:MOST_CHECKS]):
        value = check.value(scene)
        holds = check.bounded and check.holds(value, typed)
        wanted, now = ("find it", typed) if check.typed else (check.wanted, value)
        rows.append({"label": check.label, "wanted": wanted, "now": check.written(now), "met": holds})
        met = met and (holds or not check.bounded)
    return {"rows": rows, "met": met}
