import json

import pytest

from killick.cli.main import main


@pytest.fixture
def onboard(repo, capsys):
    """Runs `killick onboard`, and gives the claims that it proposes."""

    def run(*options):
        assert main(["onboard", "--dir", str(repo.root), "--json", *options]) == 0
        return [each["claim"] for each in json.loads(capsys.readouterr().out)["proposals"]]

    return run
