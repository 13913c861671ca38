import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from whichway.studies import downloads


@pytest.mark.parametrize(("stalls", "message"), [(False, "was cut"), (True, "timed out")])
def test_half_a_file_is_an_error_that_names_it(stalls, message, monkeypatch):
    over = threading.Event()

    class Half(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "8")
            self.end_headers()
            self.wfile.write(b"half")
            if stalls:
                over.wait()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    if stalls:
        monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.2)
    with HTTPServer(("127.0.0.1", 0), Half) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(OSError, match=rf"could not fetch \S+/b.txt: .*{message}"):
            downloads.download(f"http://127.0.0.1:{server.server_port}/b.txt")
        over.set()
