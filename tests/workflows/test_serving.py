import socket
import sys

import pytest

from translab.workflows.server import serving


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not list a socket's descriptor")
def test_replies_are_not_held_back():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        serving.reply_at_once()
        with socket.create_connection(listening.getsockname()), listening.accept()[0] as line:
            assert line.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
