"""A whole class on one server, over loopback: `./run bench classroom [SCENE...]`. Every scene stops by itself.

The students are simulated in this process, on the same machine, and each one really trains.
"""

import asyncio
import random
import sys
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager

import numpy as np
import psutil

from benchmarks.student import Student
from benchmarks.tables import make_csv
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


async def observe(server: Server, students: list[Student], meanwhile: Awaitable[object]) -> str:
    """Until `meanwhile` is done, each student changes the learning rate about every ten seconds."""

    async def fiddle(student: Student) -> list[float]:
        waits: list[float] = []
        student.longest_gap = 0.0
        while not (await asyncio.wait([going_on], timeout=random.expovariate(1 / 10)))[0]:
            waits.append(await student.set_rate(f"0.0{random.randrange(100, 300)}1"))
        return waits

    process = psutil.Process(server.process.pid)
    process.cpu_percent()
    before = np.array([(s.frames, s.received_bytes, s.epoch) for s in students])
    began, going_on = time.perf_counter(), asyncio.ensure_future(meanwhile)
    waits = np.concatenate(await asyncio.gather(*map(fiddle, students))) * 1000
    await going_on
    taken = time.perf_counter() - began
    frames, received, epochs = (
        np.array([(s.frames, s.received_bytes, s.epoch) for s in students]) - before
    ).T / taken
    return (
        f"frames/s {np.median(frames):.1f} (least {frames.min():.1f}), epochs/s {np.median(epochs):.0f}, "
        f"longest gap {1000 * max(s.longest_gap for s in students):.0f} ms, "
        f"control {np.median(waits):.0f} ms (95th percentile {np.percentile(waits, 95):.0f}), "
        f"{received.sum() * 8e-6:.1f} Mbit/s, {megabytes(server):.0f} MB, server CPU {process.cpu_percent():.0f}%"
    )


async def planes(server: Server, assets: list[str]) -> None:
    async with a_class(server, 120, PLANES) as students:
        await play(students)
        await asyncio.sleep(6)
        print("120 students:", await observe(server, students, asyncio.sleep(15)))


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


@asynccontextmanager
async def a_class_at_work(server: Server) -> AsyncIterator[list[Student]]:
    async with a_class(server, 60, PLANES) as students:
        await play(students)
        await asyncio.sleep(2)
        yield students


async def neighbour_none(server: Server, assets: list[str]) -> None:
    async with a_class_at_work(server) as students:
        print("60 students by themselves:", await observe(server, students, asyncio.sleep(8)))


async def neighbour_network(server: Server, assets: list[str]) -> None:
    async def train_a_giant() -> None:
        async with a_class(server, 1, [HUGE]) as (giant,):
            await giant.press("Play")
            await asyncio.sleep(8)
            await giant.until(lambda: giant.epoch)

    async with a_class_at_work(server) as students:
        print("60 students beside 2.7 million weights:", await observe(server, students, train_a_giant()))


async def neighbour_comparison(server: Server, assets: list[str]) -> None:
    async def compare() -> None:
        async with a_class(server, 1, ["data=mnist"]) as (rival,):
            await rival.press("Runs")
            await rival.until(lambda: rival.shows("Many seeds"))
            await rival.press("Many seeds")
            await rival.until(lambda: rival.shows("Compare"))
            for label, value in (("Values", "32; 128; 512; 512,256"), ("Seeds", "20"), ("Epochs", "10")):
                await rival.fill_in(label, value)
            await rival.press("Compare")
            await asyncio.sleep(8)
            assert rival.shows("of 80 runs"), "The comparison did not start"

    async with a_class_at_work(server) as students:
        print("60 students beside a comparison of 80 runs:", await observe(server, students, compare()))


async def neighbour_upload(server: Server, assets: list[str]) -> None:
    content, uploader = make_csv(535_000, "plain"), Student(server.url, "")
    async with a_class_at_work(server) as students:
        began = time.perf_counter()
        figures = await observe(server, students, uploader.bring_table(content))
        taken = time.perf_counter() - began
        print(
            f"60 students beside a CSV of {len(content) / 1e6:.0f} MB, in the Lab after {taken:.0f} s:",
            figures,
        )
        await uploader.leave()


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
        await asyncio.sleep(2)
        for minute in range(1, 11):
            print(f"Minute {minute}:", await observe(server, students, asyncio.sleep(58)), flush=True)
            for place in random.sample(range(len(students)), 12):
                await students[place].leave()
                students[place] = Student(server.url, students[place].fragment)
                await students[place].arrive()
                await students[place].press("Play")


NEIGHBOURS = (neighbour_none, neighbour_network, neighbour_comparison, neighbour_upload)
SCENES = {scene.__name__: scene for scene in (planes, arrivals, mnist, *NEIGHBOURS, drop, soak)}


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
    wishes = tuple(sys.argv[1:] or SCENES.keys() - {"soak"})
    names = [name for name in SCENES if name.startswith(wishes)]  # so `neighbour` stands for all four
    for name in names or sys.exit(f"Choose from these scenes: {', '.join(SCENES)}."):
        with serving() as server:
            asyncio.run(SCENES[name](server, files_of_a_visit(server) if name == "arrivals" else []))
            assert "Traceback" not in server.log, server.log


if __name__ == "__main__":
    main()
