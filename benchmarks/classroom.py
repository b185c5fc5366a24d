"""A whole class on one server, over loopback: `./run bench classroom [SCENE...]`. Every scene stops by itself.

The students are simulated in this process, on the same machine, and each one really trains.
"""

import asyncio
import random
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import numpy as np
import psutil

from benchmarks.student import Student
from tests.browsing import chromium
from tests.serving import Server, serving

PLANES = [
    f"data={name}" for name in ("circle", "quadrants", "gauss", "spiral", "moons", "blobs", "reg-gauss")
]
HUGE = "data=mnist&layer=1500:relu&layer=1000:relu&layer=10:softmax&loss=sce&batch_size=0"


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


@asynccontextmanager
async def a_class(server: Server, count: int, fragments: list[str]) -> AsyncIterator[list[Student]]:
    students = [Student(server.url, fragments[i % len(fragments)]) for i in range(count)]
    try:
        for student in students:
            await student.arrive()
        yield students
    finally:
        await asyncio.gather(*(student.leave() for student in students), return_exceptions=True)


async def play(students: list[Student]) -> None:
    await asyncio.gather(*(student.press("Play") for student in students))


async def observe(server: Server, students: list[Student], seconds: float) -> str:
    """Each student changes the learning rate about every ten seconds."""

    async def fiddle(student: Student) -> list[float]:
        waits: list[float] = []
        while (left := end - time.perf_counter()) > 0:
            await asyncio.sleep(min(left, random.uniform(0, 20)))
            if time.perf_counter() < end:
                waits.append(await student.set_rate(f"0.0{random.randrange(100, 300)}1"))
        return waits

    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    before = np.array([(s.frames, s.received_bytes, s.epoch) for s in students])
    end = time.perf_counter() + seconds
    waits = np.concatenate(await asyncio.gather(*map(fiddle, students))) * 1000
    taken = time.perf_counter() - end + seconds
    frames, received, epochs = (
        np.array([(s.frames, s.received_bytes, s.epoch) for s in students]) - before
    ).T / taken
    return (
        f"frames/s {np.median(frames):.1f} (least {frames.min():.1f}), epochs/s {np.median(epochs):.0f}, "
        f"control {np.median(waits):.0f} ms (95th percentile {np.percentile(waits, 95):.0f}), "
        f"{received.sum() * 8e-6:.1f} Mbit/s, {megabytes(server):.0f} MB, server CPU {process.cpu_percent():.0f}%"
    )


async def planes(server: Server, assets: list[str]) -> None:
    async with a_class(server, 120, PLANES) as students:
        await play(students)
        await asyncio.sleep(6)
        print("120 students:", await observe(server, students, 15))


async def arrivals(server: Server, assets: list[str]) -> None:
    async def come(student: Student, after: float) -> float:
        await asyncio.sleep(after)
        return await student.arrive(assets)

    students = [Student(server.url, "") for _ in range(60)]
    waits = await asyncio.gather(*map(come, students, np.linspace(0, 5, 60)))
    print(
        f"60 arrivals in 5 s, {len(assets)} files each: first frame {np.median(waits):.2f} s, worst {max(waits):.2f} s"
    )
    await asyncio.gather(*(student.leave() for student in students))


async def mnist(server: Server, assets: list[str]) -> None:
    async with a_class(server, 60, ["data=mnist"]) as students:
        began = time.perf_counter()
        await play(students)
        await asyncio.gather(*(s.until(lambda s=s: s.test_accuracy >= 0.9) for s in students))
        print(
            f"60 students on MNIST: all past 90% in {time.perf_counter() - began:.1f} s, {megabytes(server):.0f} MB"
        )


async def neighbour(server: Server, assets: list[str]) -> None:
    async with a_class(server, 60, PLANES) as students, a_class(server, 1, [HUGE]) as giant:
        await play(students + giant)
        await asyncio.sleep(2)
        print("60 students beside one with 2.7 million weights:", await observe(server, students, 10))


async def drop(server: Server, assets: list[str]) -> None:
    async with a_class(server, 21, PLANES) as (away, *stalled):
        await play([away, *stalled])
        for student in stalled:
            student.stalled = True
        await asyncio.sleep(3)
        frames, memory, epoch = sum(student.frames for student in stalled), megabytes(server), away.epoch
        await away.disconnect()
        await asyncio.sleep(30)
        frames = sum(student.frames for student in stalled) - frames
        print(f"20 stalled tabs, in 30 s: {frames} frames, {megabytes(server) - memory:+.1f} MB")
        await away.connect_page()
        await away.connect_frames()
        await away.set_rate("0.02")
        print(f"A 30 s drop: left at epoch {epoch}, back at epoch {away.epoch}")


async def soak(server: Server, assets: list[str]) -> None:
    """Each minute a tenth of the class leaves without a word, and as many come."""
    async with a_class(server, 120, PLANES) as students:
        await play(students)
        for minute in range(1, 11):
            print(f"Minute {minute}:", await observe(server, students, 58), flush=True)
            for place in random.sample(range(len(students)), 12):
                await students[place].leave()
                students[place] = Student(server.url, students[place].fragment)
                await students[place].arrive()
                await students[place].press("Play")


SCENES = {scene.__name__: scene for scene in (planes, arrivals, mnist, neighbour, drop, soak)}


def files_of_a_visit(server: Server) -> list[str]:
    """What a real browser with an empty cache fetches."""
    with chromium() as browser:
        page, paths = browser.new_page(), []
        page.on("request", lambda request: paths.append(request.url.removeprefix(server.url)))
        page.goto(server.url)
        page.get_by_text("Ready.").wait_for()
    return [path for path in paths if path.startswith(("/static", "/_nicegui/"))]


def main() -> None:
    random.seed(0)
    for name in sys.argv[1:] or [name for name in SCENES if name != "soak"]:
        with serving() as server:
            asyncio.run(SCENES[name](server, files_of_a_visit(server) if name == "arrivals" else []))
            assert "Traceback" not in server.log, server.log


if __name__ == "__main__":
    main()
