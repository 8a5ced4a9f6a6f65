import json
from pathlib import Path

import pytest

from killick.base.version import VERSION
from killick.cli.main import main

CHECKOUT = Path(__file__).parents[2]


def read(file):
    return json.loads(file.read_bytes())


@pytest.fixture
def plugin():
    (listing,) = read(CHECKOUT / ".claude-plugin" / "marketplace.json")["plugins"]
    return CHECKOUT / listing["source"]


def test_the_plugin_registers_what_setup_writes(plugin, shop):
    assert main(["setup", "claude", "--dir", str(shop.root)]) == 0
    assert read(plugin / "hooks" / "hooks.json") == read(shop.root / ".claude" / "settings.json")
    assert read(plugin / ".mcp.json") == read(shop.root / ".mcp.json")


def test_the_plugin_has_the_version_of_the_package(plugin):
    manifest = read(plugin / ".claude-plugin" / "plugin.json")
    assert (manifest["name"], manifest["version"]) == ("killick", VERSION)
