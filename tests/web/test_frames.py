"""The frame socket's promises, checked with the benchmark's simulated student."""

import asyncio
import json
import struct

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from playwright.sync_api import expect

from benchmarks.student import Student
from glassnet.web.frames import WINDOW, encode
from glassnet.web.ticker import CROWD
from tests.serving import serving
from tests.visiting import epoch, press


@given(
    st.lists(arrays(st.sampled_from(["int8", "uint8", "uint16", "float32"]), st.integers(0, 9))), st.text()
)
def test_a_frame_points_at_aligned_copies_of_its_arrays(values, text):
    frame = encode({"1": {"text": text, "arrays": values, "loss": float("nan")}})
    start = 4 + struct.unpack_from("<I", frame)[0]
    header = json.loads(frame[4:start])["1"]
    assert (header["text"], header["loss"]) == (text, None)
    for array, pointer in zip(values, header["arrays"], strict=True):
        kind, offset, length = pointer["$array"]
        assert (start + offset) % 4 == 0
        np.testing.assert_array_equal(np.frombuffer(frame, kind, length, start + offset), array)


def with_students(site, count, scene):
    async def run():
        students = [Student(site.url, "data=circle") for _ in range(count)]
        try:
            for student in students:
                await student.arrive()
            await scene(*students)
        finally:
            await asyncio.gather(*(student.leave() for student in students))

    asyncio.run(run())


def test_a_paused_page_gets_nothing_and_a_stalled_one_only_its_credit(site):
    async def scene(paused, stalled, watching):
        stalled.stalled = True
        await stalled.press("Play")
        await watching.press("Play")
        await watching.until(lambda: watching.frames > 4 * WINDOW)
        assert paused.frames == 1
        assert 1 < stalled.frames <= WINDOW

    with_students(site, 3, scene)


def test_both_sockets_come_back_to_a_run_that_went_on(site):
    async def scene(away, staying):
        await away.press("Play")
        await away.until(lambda: away.epoch > 3)
        await away.disconnect()
        left_at = away.epoch
        await staying.press("Play")
        await staying.until(lambda: staying.epoch > 20)
        await away.connect_page()
        await away.connect_frames()
        await away.set_rate("0.02")
        assert away.epoch > left_at + 10

    with_students(site, 2, scene)


def test_every_student_of_a_crowd_keeps_training(site):
    async def scene(*students):
        for student in students:
            await student.press("Play")
        students[0].stalled = True  # its run must go on without its frames
        for student in students[1:]:
            await student.until(lambda student=student: student.epoch > 60)
        await students[0].disconnect()
        await students[0].connect_frames()
        await students[0].until(lambda: students[0].epoch > 30)
        assert students[0].test_accuracy > 0.6

    with_students(site, CROWD + 3, scene)


def test_past_its_capacity_a_newcomer_is_told_and_nobody_loses_a_run(visit):
    with serving("--capacity", 1) as server:
        first = visit(server=server)
        press(first, "Step")
        expect(epoch(first)).to_have_text("1")
        second = visit(server=server)
        expect(second.get_by_role("alert")).to_contain_text("The Lab is busy")
        first.reload()
        expect(epoch(first)).to_have_text("1")
        first.close()
        second.close()
