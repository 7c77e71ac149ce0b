import socket
import struct
import sys

from tests.room.servers import ServerProcess

RESET_ON_CLOSE = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)


def test_the_server_listens_on_after_callers_hang_up_unanswered(tmp_path):
    with ServerProcess(tmp_path / "rooms.sqlite") as server:
        for _ in range(30):
            with socket.create_connection(("127.0.0.1", server.port)) as caller:
                caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
        assert server.open().roll()
