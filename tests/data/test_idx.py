import gzip
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import glassnet as gn
from glassnet.data import bundled, downloads
from glassnet.data.idx import read_idx_files
from glassnet.data.load import read_sources
from tests.idx_files import CONTENTS, IMAGES, idx, mirroring, write


@pytest.mark.parametrize(
    "rename",
    [
        str,
        lambda name: name.removesuffix(".gz"),
        lambda name: name.replace("-idx", ".idx").removesuffix(".gz"),
        lambda name: "kmnist-" + name.replace("t10k", "test"),
        lambda name: name.replace(".gz", " (1).gz"),
        lambda name: "raw/" + name,
    ],
)
def test_a_folder_under_the_usual_names(tmp_path, rename):
    write(tmp_path, rename)
    data = gn.load(tmp_path)
    assert (len(data.train), data.validation, data.preparation.matrix) == (20, None, (28, 28))
    np.testing.assert_allclose(data.test.inputs, IMAGES[20:].reshape(10, 784) / 255, rtol=1e-6)
    assert data.test.targets.tolist() == np.eye(10).tolist()
    assert data.about.presets[0].layers[-1] == gn.Layer(10, "softmax")


def test_emnist_is_stood_upright(tmp_path):
    write(tmp_path, lambda name: "emnist-digits-" + name.replace("t10k", "test"))
    expected = [image.T.ravel() / 255 for image in IMAGES[20:]]
    np.testing.assert_allclose(gn.load(tmp_path).test.inputs, expected, rtol=1e-6)


def test_a_folder_with_two_sets_in_it_is_refused(tmp_path):
    write(tmp_path / "digits")
    write(tmp_path / "clothes", lambda name: name.removesuffix(".gz"))
    with pytest.raises(gn.InputError, match="in both clothes and digits"):
        gn.load(tmp_path)


def test_packed_and_unpacked_copies_may_lie_together(tmp_path):
    write(tmp_path)
    write(tmp_path, lambda name: name.removesuffix(".gz"))
    (uploaded,) = read_sources(dict(zip(downloads.FILES, CONTENTS, strict=True)))
    assert gn.load(tmp_path).source.hash == uploaded.hash


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (b"", "is empty"),
        (CONTENTS[0][:-1], "is cut short"),
        (gzip.compress(CONTENTS[0])[:-9], "is cut short"),
        (CONTENTS[1], "is not an IDX file of images"),
        (CONTENTS[2], "holds 10 images, but"),
        (gzip.compress(struct.pack(">4I", 0x803, 4_000_000, 100, 100)), "has 40,000,000,000 values"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(images, message):
    with pytest.raises(gn.InputError, match=f"^images.idx {message}"):
        read_idx_files({"images.idx": images, "labels.idx": CONTENTS[1]})


def test_missing_and_surplus_files_are_named(tmp_path):
    with pytest.raises(gn.InputError, match="holds no IDX files"):
        gn.load(tmp_path)
    with pytest.raises(gn.InputError, match="has no labels file"):
        read_idx_files({"images.idx": CONTENTS[0]})
    with pytest.raises(gn.InputError, match="holds both"):
        read_idx_files({"a-images.idx": CONTENTS[0], "b-images.idx": CONTENTS[0]})


@given(arrays(np.uint8, array_shapes(min_dims=3, max_dims=3, min_side=2)))
def test_any_images_are_read_exactly(images):
    labels = 3 + 4 * np.arange(len(images), dtype=np.uint8)
    data = gn.load(read_idx_files({"images.idx": idx(images), "labels.idx": idx(labels)}))
    assert (np.rint(data.train.inputs * 255).reshape(images.shape) == images).all()
    assert data.preparation.class_names == tuple(map(str, labels))


@given(st.integers(0, 20), st.binary(max_size=4), st.booleans())
def test_a_damaged_header_is_refused_or_harmless(at, junk, packed):
    content = gzip.compress(CONTENTS[0]) if packed else CONTENTS[0]
    with suppress(gn.InputError):
        images = content[:at] + junk + content[at + len(junk) :]
        assert len(read_idx_files({"images.idx": images, "labels.idx": CONTENTS[1]})) == 20


def test_the_mnist_sample_has_three_separate_parts():
    data = gn.load("mnist")
    assert [len(part) for part in data.parts.values()] == [10_000, 1000, 2000]
    assert data.train.targets[:8].argmax(axis=1).tolist() == [5, 0, 4, 1, 9, 2, 1, 3]
    assert data.test.targets[:8].argmax(axis=1).tolist() == [7, 2, 1, 0, 4, 1, 4, 9]
    assert not set(map(bytes, data.validation.inputs)) & set(map(bytes, data.test.inputs))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("GLASSNET_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(bundled, "_read", bundled._read.__wrapped__)  # so that these small sets are not kept
    with mirroring(tmp_path / "served") as download:
        for name in downloads.DOWNLOADS:
            monkeypatch.setitem(downloads.DOWNLOADS, name, download)
        yield tmp_path / "served"


def test_a_download_reports_progress_and_happens_once(mirror):
    with pytest.raises(gn.InputError, match="not downloaded yet"):
        bundled.bundled("fashion-mnist")
    shares = []
    downloads.download("fashion-mnist", shares.append)
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1
    mirror.rename(mirror.with_name("gone"))
    assert gn.load("fashion-mnist").preparation.class_names[1] == "Trouser"
    assert (downloads.is_downloaded("fashion-mnist"), downloads.is_downloaded("mnist-full")) == (True, False)


def test_a_wrong_checksum_keeps_nothing(mirror):
    (mirror / downloads.FILES[0]).write_bytes(b"other")
    with pytest.raises(gn.InputError, match="checksum is wrong"):
        gn.load("mnist-full")
    assert list(downloads.download_folder("mnist-full").iterdir()) == []


def test_without_a_server_the_files_can_be_put_in_place(mirror):
    mirror.rename(mirror.with_name("gone"))
    folder = downloads.download_folder("mnist-full")
    with pytest.raises(gn.InputError) as refusal:
        gn.load("mnist-full")
    assert f"put them in {folder}" in str(refusal.value)
    write(folder, lambda name: name.removesuffix(".gz"))
    assert len(gn.load("mnist-full").train) == 20
