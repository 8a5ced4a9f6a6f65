import subprocess

import pytest
from tests.support import processes
from tests.support.agent import HttpAgent

from killick.mcp.keys import Keys


class SharedServer:
    """`killick serve --http`, on a free loopback port."""

    def __init__(self, root, *flags):
        self.keys = Keys(root)
        arguments = ["serve", "--http", "--port=0", *flags]
        self.process = processes.start(arguments, root, stderr=subprocess.PIPE, encoding="utf-8")
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.communicate()[1]

    def agent(self, name, scope="write"):
        """A client with a new key."""
        return HttpAgent({"url": self.url, "token": self.keys.create(name, scope)[1]})

    def wait(self):
        """What it printed after the URL, and its standard error."""
        output, log = self.process.communicate(timeout=60)
        assert "Traceback" not in log, log
        return output, log


@pytest.fixture
def start_shared(shop):
    servers = []

    def start(*flags):
        servers.append(SharedServer(shop.root, *flags))
        return servers[-1]

    yield start
    for server in (each for each in servers if each.process.poll() is None):
        server.process.terminate()
        server.wait()


@pytest.fixture
def shared(start_shared):
    return start_shared()
