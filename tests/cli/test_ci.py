"""`verify` as CI and pre-commit run it, and `lethe`."""

import json
import shlex
from pathlib import Path
from typing import get_args

import pytest
import yaml
from tests.support.repo import CART, CLAIM, TOTAL, Repo

from killick.evidence.verdicts import ReasonCode
from killick.lint.findings import Level
from killick.render.ci_rules import RULES

HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
CAP, RAISED = "min(discount, 30)", "min(discount, 50)"


def test_a_change_fails_for_what_it_broke_and_the_next_one_does_not(shop, cap):
    shop.commit()
    shop.edit(CART, CAP, RAISED)
    result = shop.run("verify", "--since", "main")
    assert result.returncode == 1
    assert "was 30, now 50" in result.stdout

    shop.commit()
    result = shop.run("verify", "--since", "main")
    assert result.returncode == 0
    assert "no memory was broken, edited or moved (1 already stale" in result.stdout
    assert shop.json("verify", "--since", "main")["inherited"] == 1


def test_strict_turns_an_edit_from_a_warning_into_an_error(shop, cap):
    shop.edit(CART, "/ 100, 2)", "/ 100, 3)")

    lenient = shop.run("verify", "--format", "github")
    strict = shop.run("verify", "--format", "github", "--strict")
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert lenient.stdout.startswith(f"::warning file={CART},")
    assert strict.stdout.startswith(f"::error file={CART},")


def test_annotations_lead_from_the_top_of_the_repository_to_the_line(repo):
    inner = Repo(repo.root / "api").add_shop()
    inner.remember(CLAIM, TOTAL)
    inner.write(
        ".killick/memories/logo.md", "---\nclaim: A logo\nanchors:\n  - exists:a.png\n---\n"
    )
    inner.write(".killick/memories/torn.md", "---\ntags: x\n---\n")
    repo.commit()
    inner.edit(CART, CAP, RAISED)

    (run,) = json.loads(inner.run("verify", "--format", "sarif").stdout)["runs"]
    places = {each["ruleId"]: each["locations"][0]["physicalLocation"] for each in run["results"]}
    assert {
        rule: (place["artifactLocation"]["uri"], place["region"]["startLine"])
        for rule, place in places.items()
    } == {
        "pin-lost": (f"api/{CART}", 17),
        "path-missing": ("api/.killick/memories/logo.md", 4),
        "invalid": ("api/.killick/memories/torn.md", 1),
    }
    rules = run["tool"]["driver"]["rules"]
    assert {each["id"] for each in rules} == places.keys()
    for part in ("shortDescription", "fullDescription", "help"):
        assert all(each[part]["text"] for each in rules)


def test_every_rule_that_can_be_reported_is_described():
    references = {f"{level}-reference" for level in get_args(Level)}
    assert RULES.keys() == {
        *get_args(ReasonCode),
        *references,
        "unread-file",
        "violated",
        "overruled",
    }


@pytest.mark.parametrize(
    "command",
    ["verify --since HEAD --reseal", "verify --json --format sarif", "lethe --days -1"],
)
def test_options_that_cannot_work_are_a_usage_error(shop, command):
    assert shop.run(*command.split()).returncode == 2


def test_the_pre_commit_hooks_fail_when_code_that_is_spoken_of_goes(shop, cap):
    hooks = yaml.safe_load(HOOKS.read_text(encoding="utf-8"))
    commands = [shlex.split(hook["entry"])[1:] + hook.get("args", []) for hook in hooks]
    shop.write("AGENTS.md", f"Prices are in `{CART}`.\n")
    shop.commit()
    assert [shop.run(*command).returncode for command in commands] == [0, 0]

    shop.git("rm", CART)
    assert [shop.run(*command).returncode for command in commands] == [1, 1]


def test_in_a_git_hook_a_project_in_a_subfolder_keeps_its_past(repo, monkeypatch):
    inner = Repo(repo.root / "api").add_shop()
    inner.remember(CLAIM, TOTAL)
    inner.edit(CART, CAP, RAISED)
    repo.commit()
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))

    assert repo.json("verify", "--dir", "api", "--since", "HEAD")["inherited"] == 1


def test_lethe_is_a_dry_run_unless_applied(shop, cap):
    shop.project.supersede(cap.id, "`total` caps the discount at 30")

    assert "would archive 1 memory" in shop.run("lethe").stdout
    assert shop.check(cap).memory.status == "superseded"
    assert [each["id"] for each in shop.json("lethe", "--apply")["memories"]] == [cap.id]
    assert shop.check(cap).memory.status == "archived"
