"""Plain clients, which share no code with the product."""

import contextlib
import json

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

SUBMIT = {"action_type": "submit"}
FIX_EMAIL = {
    "action_type": "fix_field",
    "record_id": 1,
    "field_name": "email",
    "new_value": "rahul.sharma@gmail.com",
}
RUNAWAY = {
    "action_type": "run_sql",
    "sql": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
}


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def receive(self):
        return json.loads(self.connection.recv(timeout=120))

    def raw(self, frame):
        self.connection.send(frame)
        return self.receive()

    def ask(self, kind, data=None):
        return self.raw(
            json.dumps({"type": kind} if data is None else {"type": kind, "data": data})
        )

    def send(self, kind, data):
        self.connection.send(json.dumps({"type": kind, "data": data}))

    @contextlib.contextmanager
    def unread(self, actions):
        """Sends these steps, and its thread reads none of their answers meanwhile."""
        protocol = self.connection.protocol
        with self.connection.protocol_mutex:
            for action in actions:
                protocol.send_text(json.dumps({"type": "step", "data": action}).encode())
            self.connection.send_data()
            yield

    def data(self, kind, data=None):
        answer = self.ask(kind, data)
        assert answer["type"] != "error", answer
        return answer["data"]

    def error(self, kind, data=None):
        answer = self.ask(kind, data)
        assert answer["type"] == "error", answer
        return answer["data"]


@contextlib.contextmanager
def open_socket(url, **options):
    with connect(url, proxy=None, max_size=None, open_timeout=60, **options) as connection:
        yield Socket(connection)


def rest(server, **options):
    """A client with a cookie jar. There is no TLS here, and loading certificates is slow."""
    return httpx.Client(base_url=server.url, timeout=120, trust_env=False, verify=False, **options)


def call(server, method, path, **options):
    """One request on a connection of its own, with no cookie."""
    with rest(server) as client:
        return client.request(method, path, **options)


def metric(server, name, **labels):
    families = text_string_to_metric_families(call(server, "GET", "/metrics").text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )
