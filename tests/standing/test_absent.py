"""`absent:` holds while no code in some files matches."""

import json
from functools import partial

import pytest
from tests.hosts.test_settling import Agent

from killick import KillickError

RULE = "The API logs and never prints"
NO_PRINT = r"absent:api/**/*.py::\bprint\("
USERS = "def show(user):\n    log.info(user)\n"


@pytest.fixture
def api(shop):
    shop.write("api/users.py", USERS)
    shop.write("tools/report.py", "print('done')\n")
    shop.write(".gitignore", "local.py\n")
    shop.commit()
    return shop


def places(verdict):
    return [f"{each.place.path}:{each.place.span.start.line + 1}" for each in verdict.breaches]


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("api/users.py", USERS + "    print(user)\n", ["api/users.py:3"]),
        (
            "api/v2/new.py",
            "print(1); print(2)\r\n\r\nprint(3)",
            ["api/v2/new.py:1", "api/v2/new.py:3"],
        ),
        ("api/users.py", USERS + '    # print(user)\n    """print(user)"""\n', []),
        ("api/users.py", USERS + "    pprint(user)\n", []),
        ("api/notes.txt", "print(user)\n", []),
        ("api/local.py", "print(password)\n", []),
    ],
)
def test_code_that_matches_violates_it(api, settled, path, code, expected):
    rule = api.remember(RULE, NO_PRINT)
    assert (rule.is_verified, rule.memory.kind, rule.warnings) == (True, "rule", ())
    assert api.check(rule).is_verified
    api.write(path, code.encode())
    verdict = api.check(rule)
    assert (places(verdict), verdict.violated) == (expected, bool(expected))


@pytest.mark.parametrize("pattern", [r".*print\(", r"^\s*print\(.*", r"print\(.*$"])
def test_a_wide_pattern_still_leaves_comments_aside(api, pattern):
    api.write("api/users.py", "show(1)  # print(1)\n\n\nprint(2)  # for now\n")
    assert places(api.remember(RULE, f"absent:api/*.py::{pattern}")) == ["api/users.py:4"]


@pytest.mark.parametrize(
    "glob", ["api/**/*.py,!test_*.py", "api/, !test_*.py", "./{api,web},!test_*"]
)
def test_files_can_be_excepted(api, glob):
    api.write("api/v2/test_users.py", "print(1)\n")
    api.write("api/v2/users.py", "print(1)\n")
    assert places(api.remember(RULE, rf"absent:{glob}::print\(")) == ["api/v2/users.py:1"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.scala", '/*\nprint(1)\n*/\nval mark = "a # b" + print(2)\n'),
        ("a.dart", "/*\nprint(1)\n*/\nvoid main() => print(2);\n"),
        ("a.lua", "--[[\nprint(1)\n]]\nlocal size = # items + print(2)\n"),
        ("a.sql", "/*\nprint(1)\n*/\nselect print(2);\n"),
        ("a.tf", "/*\nprint(1)\n*/\nlocals { a = print(2) }\n"),
        ("a.vue", "<script>/*\nprint(1)\n*/</script>\n<template>{{ print(2) }}</template>\n"),
    ],
)
def test_a_block_comment_is_no_code_in_any_language_with_a_table(api, name, code):
    api.write(f"api/{name}", code)
    assert places(api.remember(RULE, rf"absent:api/{name}::print\(")) == [f"api/{name}:4"]


def test_saving_it_lists_the_places_that_break_it_already(api):
    api.write("api/old.py", "print(1)\nprint(2)\n")
    result = api.run("remember", RULE, "--anchor", NO_PRINT)
    assert result.returncode == 0
    assert "[violated]" in result.stdout
    assert "\n  api/old.py:1: print(1)\n  api/old.py:2: print(2)\n" in result.stdout
    [saved] = api.json("verify")["memories"]
    assert saved["anchors"][0]["breaches"][1] == {
        "path": "api/old.py",
        "line": 2,
        "text": "print(2)",
    }
    heir = api.project.supersede(saved["id"], "The API never prints")
    assert (heir.memory.anchors, heir.violated) == ((NO_PRINT,), True)
    api.delete("api/old.py")
    assert api.check(heir).is_verified


@pytest.mark.parametrize(
    ("anchor", "message"),
    [
        ("absent:api/*.py", "absent:GLOB::REGEX"),
        ("absent:api/*.py::print(", "not valid RE2"),
        ("absent:api/*.py::(print)?", "can never hold"),
        ("absent:../*.py::print", "below the project's root"),
        ("absent:::print", "no pattern for files"),
    ],
)
def test_a_malformed_one_is_refused(api, anchor, message):
    with pytest.raises(KillickError, match=message):
        api.remember(RULE, anchor)


def test_files_that_are_not_there_yet_earn_a_warning_and_files_that_went_make_it_stale(api):
    assert api.remember("No patches are left", "absent:*.orig::.").warnings == (
        "no file fits *.orig yet",
    )
    rule = api.remember(RULE, NO_PRINT)
    api.move("api/users.py", "web/users.py")
    verdict = api.check(rule)
    assert (verdict.reason, verdict.violated) == ("no file fits api/**/*.py any more", False)


def test_a_credential_on_the_line_is_masked(api):
    api.write("api/keys.py", f'print("ghp_{"a1B2c3D4e5" * 4}")\n')
    assert "ghp_" not in json.dumps(api.json("remember", RULE, "--anchor", NO_PRINT))


def test_one_written_by_hand_binds_too(api):
    api.write(".killick/memories/quiet.md", f"---\nclaim: {RULE}\nanchors: {NO_PRINT}\n---\n")
    api.write("api/new.py", "print(1)\n")
    assert api.project.get("quiet").violated


def test_a_change_answers_only_for_the_lines_that_it_adds(api):
    api.write("api/old.py", "print(1)\n")
    api.remember(RULE, NO_PRINT)
    api.commit()
    api.move("api/old.py", "api/older.py")
    assert api.run("verify", "--since", "HEAD").returncode == 0
    api.write("api/users.py", USERS + "    print(user)\n    print(user.name)\n")
    result = api.run("verify", "--since", "HEAD", "--format", "sarif")
    notes = json.loads(result.stdout)["runs"][0]["results"]
    assert result.returncode == 1
    assert {(each["ruleId"], each["level"]) for each in notes} == {("violated", "error")}
    spots = [each["locations"][0]["physicalLocation"] for each in notes]
    assert [(s["artifactLocation"]["uri"], s["region"]["startLine"]) for s in spots] == [
        ("api/users.py", 3),
        ("api/users.py", 4),
    ]


def test_an_agent_gets_it_before_a_new_file_and_is_told_of_its_own_lines(api, hook):
    api.write("api/old.py", "print(1)\nprint(2)\n")
    rule = api.remember(RULE, NO_PRINT)
    api.commit()
    agent = Agent(api, hook)
    [given] = hook("PreToolUse", tool_name="Write", tool_input={"file_path": "api/new.py"})
    assert given.startswith(f"{rule.id} [violated] {RULE}")

    def write(path, code):
        return agent.use("Write", {"file_path": path}, lambda: api.write(path, code))

    assert write("api/old.py", "print(1)\n") == []
    [told] = write("api/new.py", "import sys\nprint(sys.argv)\n")
    assert told.startswith(
        f"this edit breaks the rule {rule.id} “{RULE}”: api/new.py has `print(sys.argv)` "
        "(api/new.py:2). Mend the code."
    )
    assert write("api/new.py", "import os\nimport sys\nprint(sys.argv)\n") == []
    [told] = agent.run("python generate.py", lambda: api.write("api/made.py", "print(3)\n"))
    assert "api/made.py:1" in told
    reason = agent.stop()["reason"]
    assert "api/new.py:3" in reason
    assert "api/old.py" not in reason


@pytest.fixture
def breached(api):
    """A rule with two pins, which one line breaks already."""
    api.write("api/old.py", "print(1)\n")
    api.write("api/jobs.py", "def workers():\n    return 1\ndef tries():\n    return 3\n")
    anchors = ("symbol:api/jobs.py::workers", "symbol:api/jobs.py::tries", NO_PRINT)
    rule = api.remember("Jobs have 1 worker and 3 tries, and never print", *anchors)
    api.commit()
    return rule


@pytest.mark.parametrize(
    ("old", "new", "reason_code"),
    [
        ("return 1", "return 8", "pin-lost"),
        ("def workers():\n    return 1\n", "", "symbol-missing"),
    ],
)
def test_an_old_breach_hides_no_fault_of_another_anchor(api, breached, hook, old, new, reason_code):
    assert api.project.verify(since="HEAD", strict=True).is_sound
    edit = partial(api.edit, "api/jobs.py", old, new)
    [told] = Agent(api, hook).use("Edit", {"file_path": "api/jobs.py"}, edit)
    report = api.project.verify(since="HEAD")
    (news,) = report.memories
    assert (report.is_sound, news.reason_code, news.breaches) == (False, reason_code, [])
    assert news.reason in told
    assert "api/old.py" not in told


def test_a_lost_pin_hides_no_other_and_is_marked_in_its_own_place(api, breached, hook):
    api.edit("api/jobs.py", "return 1", "return 8")
    api.commit()
    edit = partial(api.edit, "api/jobs.py", "return 3", "return 5")
    [told] = Agent(api, hook).use("Edit", {"file_path": "api/jobs.py"}, edit)
    assert "was 3, now 5 (api/jobs.py:4)" in told
    marks = api.run("verify", "--since", "HEAD", "--format", "github").stdout
    assert marks.startswith("::error file=api/jobs.py,line=4")


def test_a_breached_rule_that_a_rename_puts_out_of_use_fails_the_change(api):
    api.write("api/old.py", "print(1)\n")
    api.remember(RULE, NO_PRINT)
    api.commit()
    api.move("api", "service")
    report = api.project.verify(since="HEAD")
    assert (report.is_sound, report.memories[0].reason_code) == (False, "path-missing")


@pytest.mark.parametrize(
    ("line", "is_new"),
    [('print("a", 1)', False), ("print(\n    'a',\n    1,\n)", False), ("print('key')", True)],
)
def test_an_old_line_that_a_formatter_rewrote_is_no_new_breach(api, line, is_new):
    api.write("api/old.py", "print('a',1)\n")
    api.remember(RULE, NO_PRINT)
    api.commit()
    api.write("api/old.py", f"{line}\n")
    assert api.project.verify(since="HEAD").is_sound != is_new
