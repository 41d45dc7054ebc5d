import pytest

import submax


@pytest.fixture
def load(tmp_path):
    def load(data, name="file.txt"):
        (tmp_path / name).write_bytes(data)
        return submax.read(tmp_path / name)

    return load
