"""A small set of IDX files, and a local server that stands in for the real addresses of the downloads."""

import gzip
import hashlib
import struct
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np

from glassnet.data import downloads

IMAGES = np.random.default_rng(0).integers(0, 256, (30, 28, 28), np.uint8)
LABELS = np.arange(30, dtype=np.uint8) % 10


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


CONTENTS = [idx(IMAGES[:20]), idx(LABELS[:20]), idx(IMAGES[20:]), idx(LABELS[20:])]


def write(folder, rename=str):
    for name, content in zip(map(rename, downloads.FILES), CONTENTS, strict=True):
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)


@contextmanager
def mirroring(served):
    """Fills that folder and yields it as a `Download`, whose first address lacks the files."""
    write(served)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served.parent)
    ) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        addresses = tuple(
            f"http://127.0.0.1:{server.server_port}/{path}/" for path in ("missing", served.name)
        )
        checksums = tuple(
            hashlib.sha256((served / file).read_bytes()).hexdigest() for file in downloads.FILES
        )
        yield downloads.Download(addresses, checksums)
        server.shutdown()
