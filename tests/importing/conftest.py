import json

import pytest

from killick.cli.main import main


class Imported:
    def __init__(self, exit_code, output):
        self.exit_code, self.notes = exit_code, json.loads(output)["notes"]

    @property
    def claims(self):
        return [each["claim"] for each in self.notes if each["outcome"] == "imported"]

    def reasons(self, outcome):
        return {each["origin"]: each["reason"] for each in self.notes if each["outcome"] == outcome}


@pytest.fixture
def run(shop, capsys, monkeypatch, home):
    """Runs `killick import` in the shop, and gives its exit code and output."""
    monkeypatch.chdir(shop.root)
    for name in ("AELFRICE_DB", "AELFRICE_USER_DB", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))

    def run(*arguments):
        return main(["import", *map(str, arguments)]), capsys.readouterr().out

    return run


@pytest.fixture
def imported(shop, run):
    """Imports a source, after writing it if its content is given."""

    def imported(source, content=None, *options):
        if content is not None:
            shop.write(source, content)
        return Imported(*run(source, "--json", *options))

    return imported
