"""What submax asks of the libraries that could reach outside the machine."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import onnxruntime
import pytest
from huggingface_hub import constants

from submax import ModelError
from submax.core.models.files import model_files
from submax.core.models.transformer import Transformer
from submax.support.hub import fetch


class SlowMirror(BaseHTTPRequestHandler):
    def do_HEAD(self):
        time.sleep(0.3)
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(("seconds", "outcome"), [(0.05, "Timeout"), (30, "404|HTTPError|NotFound")])
def test_the_hubs_own_time_out_is_how_long_a_mirror_gets(monkeypatch, seconds, outcome):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowMirror) as mirror:
        mirror.handle_error = lambda *_: None
        threading.Thread(target=mirror.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{mirror.server_port}/file"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda *_, **__: url)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", seconds)
        try:
            with pytest.raises(ModelError, match=outcome):
                fetch("some/model", "file", advice="")
        finally:
            mirror.shutdown()


def test_a_runtime_that_is_already_loaded_is_told_to_send_no_telemetry(monkeypatch):
    calls = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    Transformer(model_files(None))
    assert calls == ["off"]
