"""Whatever a cloned repository holds, no command lets it steer the terminal or forge a line."""

import io
import json
import os
import re
import sys

import pytest
from tests.support.repo import CART, TOTAL

from killick.cli.commands import COMMANDS
from killick.cli.main import main

pytestmark = pytest.mark.skipif(os.name == "nt", reason="no file's name may hold these there")

STEERING = "\x1b[2J\x07\x9b1m\x7f\u202e"
NOISE = f"{STEERING}\rforged\nforged"
# Git allows no ASCII control character in the name of a branch.
BRANCH = "work\x9b1m\u202e"
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
SILENT = {"lsp", "serve", "completion", "version", "capture"}
LINES = [
    *("verify", "verify --format github", "verify --format sarif", "verify --since HEAD~"),
    *("recall", "recall total --stale --full --trace", "get aaaa", "get bbbb", "get broken"),
    "recall total --action total --reversibility irreversible --tool x",
    *("list", "list --format markdown", "list --state superseded", "edit dddd"),
    *("why aaaa", "history aaaa", "history bbbb", "brief", "stats", "consolidate", "review"),
    *("graph --format dot", "graph --format json", "graph --format html", "map", "map total"),
    *("lint --unresolved", "lint --format github", "onboard", "doctor", "keys list", "init"),
    *("import --discover", "import . --dry-run", "import facts.jsonl", "hook --dry-run total"),
    *("checkpoint --task t", "checkpoint --task t --done", "setup claude --dry-run"),
    *("remember total --supersedes bbbb", "confirm dddd", "unlock aaaa", "lock aaaa"),
    *("mute aaaa --session s", "outcome none held", "promote none", "retract dddd", "restore dddd"),
    *("verify cccc --reseal", "verify --reseal --unsealed", "lethe", "purge aaaa", "log"),
]


def write_memory(repo, memory_id, **fields):
    prose = ("claim", "author", "source", "origin", "reason", "updated_by", "falsifier")
    fields = {key: f"total {memory_id} {key}{NOISE}" for key in prose} | fields
    matter = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    repo.write(f".killick/memories/{memory_id}.md", f"---\n{matter}---\n{NOISE}\n".encode())


@pytest.fixture
def planted(shop):
    name = f"total{NOISE}"
    about = {"subject": name, "subject_kind": name, "aliases": [f"a{name}"], "key": name}
    rule = {"kind": "rule", "locked": True, "group": name, "triggers": ["total", name]}
    write_memory(shop, "aaaa", anchors=[TOTAL], tags=[name], enforce="hard", **rule)
    write_memory(shop, "bbbb", value={name: name}, links=[f"has:b{name}"], **about)
    write_memory(shop, "cccc", anchors=[f"contains:{CART}::{NOISE}", f"exists:{name}", name])
    write_memory(shop, "dddd", voice="inferred", anchors=[f"symbol:{CART}::{name}", "memory:aaaa"])
    write_memory(shop, "eeee", status="superseded", superseded_by=name, retracted_because=name)
    task = {"kind": "checkpoint", "subject": f"task: {name}", "key": BRANCH}
    write_memory(shop, "ffff", value={"step": name, "files": {name: "0"}}, **task)
    witness = {"author": name, "source": name, "voice": name, "time": 1}
    shop.write(".killick/witnesses/bbbb/1.json", json.dumps(witness))
    shop.write(f".killick/memories/broken{NOISE}.md", "no front matter")
    shop.write(f"{name}/{name}.py", f"def total(tag='{STEERING}'):\n    return 1\n")
    shop.write(f"{name}/AGENTS.md", f"# {STEERING}\n\nNever touch `gone/old.py`{STEERING}.\n")
    shop.write(f"{name}.json", json.dumps({name: name}))
    shop.write("gone/old.py", "x = 1\n")
    shop.write("package.json", json.dumps({"name": name, "scripts": {"test": name}}))
    shop.write("facts.jsonl", json.dumps({"entity": name, "key": name, "value": name}))
    shop.commit()
    shop.git("switch", "--create", BRANCH)
    shop.git("config", "user.name", f"Somebody{STEERING}")
    shop.delete("gone/old.py")
    shop.commit()
    shop.edit(CART, "30)", f"50)  # {STEERING}")
    return shop


def test_no_command_prints_a_control_character_or_a_forged_line(planted, monkeypatch, capfd):
    assert {line.split()[0] for line in LINES} == COMMANDS.keys() - SILENT
    monkeypatch.chdir(planted.root)
    monkeypatch.setenv("HOME", os.environ["KILLICK_HOME"])
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("VISUAL", "echo more >>")
    shown = {}
    for line in LINES:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"n\n" * 20)))
        main(line.split())
        shown[line] = "".join(capfd.readouterr())
    faults = {
        line: found
        for line, output in shown.items()
        if (found := re.findall(f".{{0,40}}(?:{UNPRINTABLE.pattern}|\nforged)", output)[:1])
    }
    assert faults == {}
    assert all("\\x1b[2J" in shown[line] for line in ("recall", "brief", "history bbbb", "log"))
