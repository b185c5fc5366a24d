import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw

import glassnet as gn
from benchmarks.pictures import STYLES, photographed, redrawn, ruling, saved
from benchmarks.presets import trained
from glassnet.data.pictures import read_picture, to_digit


def seven(size=(200, 200), left=20, pen=8):
    sheet = Image.new("L", size)
    ImageDraw.Draw(sheet).line([(left, 20), (left + 50, 20), (left + 15, 100)], 255, pen)
    return sheet


def digit_of(image, file_format="PNG", **options):
    return to_digit(read_picture("picture", saved(image, file_format)), **options)


@pytest.fixture(scope="module")
def network():
    return trained(gn.load("mnist")).net


@pytest.mark.parametrize("style", STYLES)
def test_redrawn_digits_are_still_recognised(network, style):
    """Of 20 digits that the network reads right, at most one goes wrong. The benchmark uses more."""
    test = gn.load("mnist").test
    labels = test.targets.argmax(axis=1)
    rows = np.flatnonzero(network.predict(test.inputs).argmax(axis=1) == labels)[:20]
    assert (network.predict(redrawn(style, test.inputs[rows])).argmax(axis=1) != labels[rows]).sum() <= 1


def test_a_digit_is_fitted_into_20_pixels_and_centred_by_mass():
    digit = digit_of(seven())
    image = digit.pixels.reshape(28, 28)
    assert np.ptp(np.nonzero(image)[0]) == 19
    assert np.abs((np.indices((28, 28)) * image).sum(axis=(1, 2)) / image.sum() - 14).max() <= 0.5
    assert (digit.stages[-1][1] == image).all()


def test_without_centring_the_digit_stays_in_its_corner():
    image = digit_of(seven(), centre=False).pixels.reshape(28, 28)
    assert image[:16, :12].sum() > 0.99 * image.sum() > 0


def test_place_specks_and_sixteen_bits_change_nothing():
    specked = seven((300, 200), left=200)
    specked.paste(255, (20, 170, 24, 174))
    deep = Image.fromarray(60_000 - np.asarray(seven(), np.uint16) * 200)
    for image in (specked, deep):
        np.testing.assert_allclose(digit_of(image).pixels, digit_of(seven()).pixels, atol=0.02)


def test_a_fine_pen_in_a_phone_photo_is_found():
    strokes = (
        seven((133, 110), pen=1)
        .resize((3990, 3300), Image.Resampling.BILINEAR)
        .point(lambda v: 255 * (v > 225))
    )
    pixels = digit_of(photographed(strokes, np.random.default_rng(0)), "JPEG").pixels
    assert np.corrcoef(pixels, digit_of(seven(pen=11)).pixels)[0, 1] > 0.8


def test_the_hard_edge_of_a_shadow_is_no_ink():
    strokes, random = seven((400, 300), left=150, pen=2), np.random.default_rng(0)
    for _ in range(20):
        shaded = photographed(strokes, random, shadow=True, depth=0.56, sharpness=90)
        assert np.corrcoef(digit_of(shaded).pixels, digit_of(strokes).pixels)[0, 1] > 0.9


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shadow", [False, True])
def test_bare_paper_is_blank(seed, shadow):
    paper = photographed(Image.new("L", (320, 240)), np.random.default_rng(seed), shadow)
    assert digit_of(paper, "JPEG").blank


@pytest.mark.parametrize("box", [(40, 30, 240, 200), (0, 0, 200, 240), (90, 70, 320, 240)])
def test_a_bare_sheet_on_a_desk_is_blank(box):
    random = np.random.default_rng(0)
    desk = Image.fromarray(random.normal(50, 3, (240, 320)).astype(np.uint8))
    desk.paste(photographed(Image.new("L", desk.size), random).crop(box), box)
    assert digit_of(desk, "JPEG").blank


@pytest.mark.parametrize("seed", range(6))
def test_bare_ruled_or_squared_paper_is_blank(seed):
    random = np.random.default_rng(seed)
    assert digit_of(photographed(ruling((320, 240), random, squared=seed % 2), random), "JPEG").blank


def test_the_straight_strokes_of_a_closely_cropped_digit_are_no_ruling():
    close = Image.new("L", (130, 200))
    ImageDraw.Draw(close).line([(0, 20), (129, 20), (40, 199)], 255, 4)
    assert (digit_of(close).stages[1][1][20, 5:125] > 0.9).all()


@pytest.mark.parametrize("mode", ["L", "RGBA", "P"])
def test_an_empty_picture_is_blank(mode):
    digit = digit_of(Image.new(mode, (50, 60)))
    assert (digit.blank, digit.pixels.tolist()) == (True, [0] * 784)


@pytest.mark.parametrize("side", [9000, 10_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    content = saved(seven(), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    with pytest.raises(gn.InputError, match=r"huge\.png has .*80,000,000"):
        read_picture("huge.png", content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2", saved(seven(), "JPEG")[:600]], ids=range(3))
def test_other_files_are_refused_by_name(content):
    with pytest.raises(gn.InputError, match=r"^photo\.jpg is"):
        read_picture("photo.jpg", content)


@given(st.sampled_from(["PNG", "JPEG", "WEBP"]), st.integers(0, 200), st.binary(min_size=1, max_size=3))
def test_a_damaged_picture_is_refused_or_read(file_format, at, junk):
    content = saved(seven(), file_format)
    with suppress(gn.InputError):
        assert read_picture("picture", content[:at] + junk + content[at + len(junk) :]).ndim == 2


@given(
    arrays(np.float32, array_shapes(min_dims=2, max_dims=2, max_side=60), elements=st.floats(0, 1, width=32)),
    st.booleans(),
)
def test_any_greys_give_pixels_from_0_to_1(grey, centre):
    digit = to_digit(grey, centre, size=(16, 12))
    assert digit.pixels.shape == (192,)
    assert 0 <= digit.pixels.min() <= digit.pixels.max() <= 1
    assert digit.blank != digit.pixels.any()
