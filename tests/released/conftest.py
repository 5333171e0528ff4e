import gzip
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def stored(request, tmp_path_factory):
    """The files of the test module's FOLDER, unpacked."""
    folder = tmp_path_factory.mktemp("stored")
    for path in (Path(__file__).parent / request.module.FOLDER).glob("*.gz"):
        (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder
