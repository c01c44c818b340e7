"""A client that sends nothing and answers no ping for ten minutes, under the default settings."""

import time

from tests.support.servers import running_server
from tests.support.wire import FIX_EMAIL, SUBMIT, open_socket

SILENT_SECONDS = 610


def main():
    with running_server() as server, open_socket(server.ws_url, ping_interval=None) as socket:
        socket.data("reset")
        socket.data("step", FIX_EMAIL)
        with socket.connection.protocol_mutex:  # its thread cannot answer pings meanwhile
            time.sleep(SILENT_SECONDS)
        print(f"After {SILENT_SECONDS} s:", socket.data("step", SUBMIT)["observation"]["text"])


if __name__ == "__main__":
    main()
