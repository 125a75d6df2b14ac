"""A real server on a free port of this machine, and a client for it."""

import http.client
import json
import secrets
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from simulator.interactive.saved_games import load_game, saved_form

UPCARD = Path(sys.executable).with_name("upcard")


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)

    @property
    def error(self):
        assert 400 <= self.status < 500, self
        return json.loads(self.text)["error"]


def new_name():
    return secrets.token_hex(8)


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self):
        words = ["serve", "--no-browser", "--port", "0", "--folder", str(self.folder)]
        self.process = subprocess.Popen([UPCARD, *words], stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        assert self.address, "the server did not start"
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")
        self.origin = f"http://{parts.netloc}"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def send(self, method, path, body=None, **headers):
        """With no token, unless the headers have one."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)
        try:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, body, named)
            found = connection.getresponse()
            return Answer(found.status, dict(found.getheaders()), found.read().decode())
        finally:
            connection.close()

    def call(self, method, path, data=None, **headers):
        if isinstance(data, dict):
            data, headers["Content_Type"] = json.dumps(data), "application/json"
        return self.send(
            method, f"/api/{path}", data, Authorization=f"token {self.token}", **headers
        )

    def deal(self, game, keys=(), **more):
        rules = {"name": "", "keys": dict(keys)}
        request = {"game": game, "rules": rules, "players": 2, "seats": ["random"], **more}
        return self.call("PUT", f"games/{new_name()}", request).json["id"]

    def bring_in(self, played, you=None, others="random"):
        """By default, the player is whoever is to move."""
        you = played.seat if you is None else you
        seats = ["you" if seat == you else others for seat in range(played.players)]
        text = json.dumps(saved_form(played._replay()) | {"seats": seats})
        return self.call("PUT", f"games/{new_name()}/file", text.encode()).json["id"]

    def look(self, name):
        return self.call("GET", f"games/{name}").json

    def move(self, view, at=0):
        sent = {"stamp": view["stamp"], "actions": view["prompt"]["moves"][at]["actions"]}
        return self.call("POST", f"games/{view['id']}/move", sent)

    def on_disk(self, name):
        return load_game(self.folder / "games" / f"{name}.json")

    def result_of(self, job):
        while job["state"] in ("waiting", "running"):
            time.sleep(0.05)
            job = self.call("GET", f"jobs/{job['job']}").json
        assert job["state"] == "done", job
        return job["result"]
