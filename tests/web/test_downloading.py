import asyncio

from glassnet.data import downloads
from glassnet.web.data.downloading import SharedDownload
from tests.idx_files import mirroring


def test_a_class_that_asks_at_once_fetches_each_file_once(tmp_path, monkeypatch, capsys):
    async def ask_together():
        await asyncio.gather(*(SharedDownload.of("mnist-full").finish() for _ in range(30)))

    monkeypatch.setenv("GLASSNET_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with mirroring(tmp_path / "served") as mirror:
        monkeypatch.setitem(downloads.DOWNLOADS, "mnist-full", mirror)
        asyncio.run(ask_together())
    assert downloads.is_downloaded("mnist-full")
    assert capsys.readouterr().err.count("GET /served/") == len(downloads.FILES)
