import runpy

import numpy as np
import onnxruntime
import pytest
from PIL import Image
from playwright.sync_api import expect

import glassnet as gn
from tests.visiting import epoch, field, press


@pytest.fixture
def download(tmp_path):
    def fetch(page, button):
        with page.expect_download() as started:
            press(page, button)
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    return fetch


def test_the_code_follows_the_lab_and_every_download_predicts_alike(visit, download):
    page = visit(permissions=["clipboard-read"])
    press(page, "Code")
    code = field(page, "NumPy code")
    expect(code).to_contain_text("W3")
    press(page, "Add a hidden layer")
    expect(code).to_contain_text("W4")
    press(page, "Step")
    expect(epoch(page)).to_have_text("1")

    saved, script = gn.Experiment.open(download(page, "Experiment file")), download(page, "Download")
    expect(code).to_contain_text(str(saved.network.weights[0][0, 0]))
    points = saved.data.test.raw
    expected = pytest.approx(saved.model.predict(points).outputs, abs=1e-5)
    assert saved.epoch == 1 and runpy.run_path(script)["predict"](points) == expected
    assert onnxruntime.InferenceSession(download(page, "ONNX")).run(None, {"inputs": points})[0] == expected

    press(page, "PyTorch")
    expect(field(page, "PyTorch code")).to_contain_text("the download has all 250 x 2 numbers")
    press(page, "Copy")
    expect(page.get_by_text("Copied the whole script.")).to_be_visible()
    whole = download(page, "Download").read_text(encoding="utf-8")
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == whole.splitlines()
    assert "nn.Sequential" in whole and "the download has" not in whole


def test_the_drawings_save_as_pictures_with_their_captions(visit, download):
    page = visit(color_scheme="light")
    for count in "12":
        press(page, "Step")
        expect(epoch(page)).to_have_text(count)
    chart = page.locator(".chart canvas")
    expect(chart).to_be_visible()
    for name, caption_rows in [("network", np.s_[:130]), ("map", np.s_[-85:]), ("curves", np.s_[:84])]:
        pixels = np.asarray(Image.open(download(page, f"Save the {name} as a picture")))
        inked = (pixels != 255).any(axis=2)
        assert (pixels[..., 3] == 255).all() and not inked[0].any()
        assert inked.mean() > 0.02 and inked[caption_rows].any(), name
    assert pixels.shape[1] >= 3 * chart.bounding_box()["width"]
    steepest = np.abs(np.diff(pixels[100:, :, 0].astype(int), axis=0)).max()
    assert steepest > 150, "an enlarged screen would spread each edge over three pixels"
    assert chart.evaluate("canvas => canvas.width - canvas.clientWidth") == 0
