"""A hard rule comes before the command, and a rule with a scope before the file."""

import json

import pytest
from tests.support.hooks import output_for
from tests.support.repo import CART

from killick import KillickError

RULE = "Never wipe the database: it is shared"
MIGRATIONS = "A shipped migration is never changed"


@pytest.fixture
def decide(shop):
    """What the hook says to a tool's call: the decision and its reason, or None."""

    def deliver(command=None, *, tool="Bash", arguments=None, **fields):
        event = {"hook_event_name": "PreToolUse", "session_id": "one", "tool_name": tool}
        event |= {"tool_input": arguments or {"command": command}, **fields}
        reply = json.loads(output_for(event, shop.root) or "{}").get("hookSpecificOutput", {})
        return reply.get("permissionDecision"), reply.get("permissionDecisionReason")

    return deliver


@pytest.fixture
def rule(shop):
    return shop.remember(RULE, triggers=["nuke", "git push --force"], enforce="hard")


def test_the_first_call_is_denied_and_a_repeat_is_put_to_the_person(rule, decide):
    assert decide("make test") == (None, None)
    decision, reason = decide("make nuke", tool_use_id="a")
    assert (decision, RULE in reason) == ("deny", True)
    assert decide("make nuke", tool_use_id="a")[0] == "deny"  # One call, delivered twice.
    for call in "bc":
        decision, reason = decide("make nuke", tool_use_id=call)
        assert (decision, RULE in reason) == ("ask", True)
    assert decide("make nuke", agent_id="sub")[0] == "deny"


def test_a_host_that_cannot_ask_is_denied_each_time(rule, decide):
    assert [decide("make nuke", turn_id="t", tool_use_id=each)[0] for each in "ab"] == ["deny"] * 2


@pytest.mark.parametrize(
    "command",
    [
        "cd db && make nuke || true",
        "git commit -m 'tidy' && make nuke",
        'git commit -m "$(make nuke)"',
        "bash -c 'make nuke'",
        "bash -lc 'cd shop && git push origin main --force'",
        'docker exec db sh -c "git commit -m \\"tidy\\"; git push origin --force"',
        "pwsh -NoProfile -Command 'git push origin --force'",
        "pwsh -Command git push origin --force",
        "sh -c 'echo nuke' | xargs make",
        "uv run git push origin --force",
        "docker run killick make nuke",
        "echo nuke | xargs make",
        "(echo make nuke) > run.sh; sh run.sh",
        "psql <<EOF\nselect nuke();\nEOF",
        "git -C shop push origin main --force",
        "git push \\\n  --force",
        "Set-Location db; .\\nuke.ps1",
        "make 'nuke",
    ],
)
def test_a_trigger_is_found_wherever_it_would_run(rule, decide, command):
    assert decide(command)[0] == "deny"


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m 'Never nuke the database'",
        'git add . && git commit -am "Explain nuke" && git push',
        "git commit --message='Explain nuke'",
        "git commit -m \"$(cat <<'EOF'\nExplain nuke\n\nAnd git push --force.\nEOF\n)\"",
        "git add . && git commit -F - <<EOF\nExplain nuke\nEOF",
        "gh pr create --title 'Guard nuke' --body 'No nuke'",
        "make test  # and not nuke",
        "killick recall nuke",
        "killick recall nuke 2>&1 | jq .",
        "if true; then echo 'do not nuke' 2>/dev/null; fi",
        "timeout 9 git commit -m 'Ban git push --force'",
        "grep -rn 'git push --force' docs | head",
        "uv run --frozen git commit -m 'Ban git push --force'",
        "uvx killick remember 'Never nuke it' --trigger nuke",
        "bundle exec git commit -m 'Explain nuke'",
        'bash -lc "git add . && git commit -m \\"Explain nuke\\""',
        "git push --force-with-lease",
        "git push && rm --force x",
    ],
)
def test_but_not_in_a_message(rule, decide, command):
    assert decide(command) == (None, None)


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        *((each, "deny") for each in ("rm -fr x", "rm -rfv x", "rm -r x -f", "sudo rm -Rf x")),
        *((each, None) for each in ("rm -r x", "rm -f x && ls -r", "cp -rf a b")),
    ],
)
def test_short_options_count_however_they_are_grouped(shop, decide, command, decision):
    shop.remember(RULE, triggers=["rm -rf"], enforce="hard")
    assert decide(command)[0] == decision


def test_an_edit_in_another_worktree_is_stopped_too(shop, tmp_path):
    shop.remember(MIGRATIONS, applies_to=["db/*.sql"], enforce="hard")
    shop.commit()
    shop.git("worktree", "add", "--quiet", str(tmp_path / "other"))
    event = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(shop.root)}
    event |= {"tool_name": "Write", "tool_input": {"file_path": str(tmp_path / "other/db/1.sql")}}
    assert '"deny"' in output_for(event)


def test_a_file_shown_in_another_worktree_is_not_taken_for_its_namesake_here(shop, cap, tmp_path):
    def context(command):
        event = {"hook_event_name": "PreToolUse", "session_id": command, "tool_name": "Bash"}
        return output_for(event | {"tool_input": {"command": command}}, shop.root)

    assert cap.id in context(f"cat {CART}")
    assert cap.id not in context(f"cd {(tmp_path / 'other').as_posix()} && cat {CART}")


@pytest.mark.parametrize(
    "triggers", ["trigger: drop table", "triggers: wipe db, drop table", "Trigger: [drop table]"]
)
def test_triggers_are_read_as_people_write_them(shop, decide, triggers):
    shop.write(".killick/memories/db.md", f"---\nclaim: {RULE}\nenforce: hard\n{triggers}\n---\n")
    assert decide("psql -c 'DROP TABLE carts'")[0] == "deny"
    assert "never fires" not in shop.run("verify").stdout


def test_a_hard_rule_without_a_trigger_is_reported(shop):
    shop.write(".killick/memories/db.md", f"---\nclaim: {RULE}\nenforce: hard\ngroup: db\n---\n")
    assert "it has no trigger, so it never fires" in shop.run("verify").stdout
    assert [each.kind for each in shop.project.worklist()] == ["no-trigger"]
    shop.remember("Back up first", group="db", triggers=["nuke"])
    assert not shop.project.get("db").never_fires


def test_deleting_a_hard_rules_evidence_leaves_the_call_to_the_person(shop, decide):
    shop.write("db/reset.sh", "dropdb shop\n")
    claim = "Never wipe the database as `db/reset.sh` does"
    shop.remember(claim, triggers=["dropdb"], enforce="hard")
    shop.delete("db/reset.sh")
    for call in "ab":
        decision, reason = decide("dropdb shop", tool_use_id=call)
        assert (decision, f"[stale] {claim}" in reason) == ("ask", True)
    assert decide("make test") == (None, None)


def test_a_hard_rule_that_has_run_out_stops_nothing(shop, decide):
    front = f"claim: {RULE}\nenforce: hard\ntrigger: nuke\ncreated: 2020-01-01\nttl: 7d"
    shop.write(".killick/memories/db.md", f"---\n{front}\n---\n")
    assert decide("make nuke") == (None, None)


def test_a_hard_rule_in_a_merge_conflict_asks(shop, rule, decide):
    def gate():
        return shop.project.recall(action="nuke it", reversibility="reversible").gate

    shop.write(".killick/memories/other.md", "---\nclaim: [\n---\n")
    assert gate().verdict == "block"
    conflict = '<<<<<<< ours\n  - "nuke"\n=======\n  - "wipe"\n>>>>>>> theirs'
    shop.edit(rule.memory.file, '  - "nuke"', conflict)
    assert (gate().verdict, rule.memory.file in gate().reasons[0]) == ("ask", True)
    commands = ["make nuke", "make wipe", "git push --force", "git status"]
    assert [decide(each)[0] for each in commands] == ["ask", "ask", "ask", None]
    shop.delete(rule.memory.file)
    assert gate().verdict == "allow"


@pytest.mark.parametrize(
    "scope",
    [
        {"anchors": ["exists:db/migrations"]},
        {"applies_to": ["db/migrations"]},
        {"applies_to": ["db/**/*.{sql,py}"]},
        {"applies_to": ["*.sql"], "triggers": ["migrate"]},
    ],
)
def test_a_rule_comes_once_before_a_file_in_its_scope_a_new_one_too(shop, hook, scope):
    shop.write("db/migrations/001.sql", "select 1;")
    shop.project.remember(MIGRATIONS, kind="rule", **scope)

    def before(tool, path):
        return hook("PreToolUse", tool_name=tool, tool_input={"file_path": path})

    assert before("Read", "db/README.md") == []
    assert MIGRATIONS in before("Write", "db/migrations/2026/002.sql")[0]
    assert before("Read", "db/migrations/001.sql") == []
    assert shop.project.recall("db/migrations/003.sql").memories[0].claim == MIGRATIONS


@pytest.mark.parametrize("more", [[], ["--trigger", "downgrade"]])
def test_a_hard_rule_with_a_scope_comes_before_an_edit_there(shop, decide, more):
    shop.run("remember", MIGRATIONS, "--applies-to", "db/migrations/", "--enforce", "hard", *more)
    file = {"file_path": "db/migrations/001.sql"}
    tools = ("Read", "Edit", "Edit")
    assert [decide(tool=each, arguments=file)[0] for each in tools] == [None, "deny", "ask"]


@pytest.mark.parametrize(("start", "decision"), [("cd db && ", "deny"), ("", None)])
def test_a_patch_in_a_shell_is_stopped_where_it_would_apply(shop, decide, start, decision):
    shop.remember(MIGRATIONS, applies_to=["/db/"], enforce="hard")
    patch = "apply_patch <<END\n*** Begin Patch\n*** Delete File: 001.sql\nEND"
    assert decide(start + patch)[0] == decision


@pytest.fixture
def migrations(shop):
    shop.write("db/migrations/001.sql", "select 1;")
    return "exists:db/migrations"


def test_a_rule_follows_its_folder_before_anybody_reseals(shop, hook, migrations):
    rule = shop.remember(MIGRATIONS, migrations, kind="rule")
    shop.move("db/migrations", "db/steps")

    def before_writing(path):
        return hook("PreToolUse", tool_name="Write", tool_input={"file_path": path})

    assert before_writing("db/README.md") == []
    assert before_writing("db/steps/002.sql")[0].startswith(f"{rule.id} [moved")
    assert [each["id"] for each in shop.json("list", "db/steps/001.sql")["memories"]] == [rule.id]


@pytest.mark.parametrize("folder", ["db/migrations", "db/steps"])
def test_a_hard_rule_on_a_folder_alone_stops_an_edit_wherever_that_is(
    shop, decide, migrations, folder
):
    rule = shop.remember("Shipped SQL is frozen", migrations, enforce="hard")
    assert not shop.project.supersede(rule.id, MIGRATIONS).never_fires
    shop.move("db/migrations", folder)
    assert decide(tool="Edit", arguments={"file_path": "db/README.md"})[0] is None
    assert decide(tool="Edit", arguments={"file_path": f"{folder}/001.sql"})[0] == "deny"


def test_a_folder_that_is_only_a_hard_rules_evidence_stops_no_edit(shop, decide, migrations):
    shop.remember(RULE, migrations, triggers=["nuke"], enforce="hard")
    assert decide(tool="Edit", arguments={"file_path": "db/migrations/001.sql"})[0] is None
    for anchors in ([], ["exists:db/migrations/001.sql"]):
        with pytest.raises(KillickError, match="needs a trigger"):
            shop.remember("Be careful in `db/migrations/`", *anchors, enforce="hard")


@pytest.mark.parametrize("written", ["*.{ts,tsx}, docs/**", '["*.{ts,tsx}", "docs/**"]'])
def test_a_scope_is_read_as_people_write_it_and_passes_to_a_successor(shop, written):
    shop.write(".killick/memories/web.md", f"---\nclaim: Use tabs\napplies-to: {written}\n---\n")
    successor = shop.project.supersede("web", "Use spaces")
    assert successor.memory.applies_to == ("*.{ts,tsx}", "docs/**")


@pytest.mark.parametrize(
    ("file", "front", "scope"),
    [
        (".cursor/rules/web.mdc", "globs: *.tsx,web/**/*.{css,ts}", ("*.tsx", "web/**/*.{css,ts}")),
        (".claude/rules/web.md", 'paths:\n  - "web/**"\n  - "*.css"', ("web/**", "*.css")),
        (".github/instructions/web.instructions.md", 'applyTo: "**/*.ts"', ("**/*.ts",)),
        ("web/.cursor/rules/a.mdc", 'globs: ["*.ts", "src/**"]', ("web/**/*.ts", "web/src/**")),
        ("web/[id]/AGENTS.md", "title: Rules", ("/web/\\[id\\]/",)),
        ("AGENTS.md", "title: Rules", ()),
    ],
)
def test_an_imported_rule_keeps_its_scope(shop, file, front, scope):
    shop.write(file, f"---\n{front}\n---\n- Never fetch inside a component.\n")
    shop.run("import", file)
    assert [each.applies_to for each in shop.project.memories()] == [scope]


def test_a_subagent_starts_with_the_locked_rules(shop, hook):
    shop.project.lock(shop.remember("Money is never a float", kind="rule").id)
    assert "Money is never a float" in hook("SessionStart", source="startup")[0]
    for name in ("first", "second"):
        assert "Money is never a float" in hook("SubagentStart", agent_id=name)[0]


def test_the_editor_shows_a_rule_in_its_scope_and_marks_one_that_never_fires(shop, start_editor):
    shop.remember("Amounts are never floats", applies_to=["shop/"])
    shop.write(".killick/memories/db.md", f"---\nclaim: {RULE}\nenforce: hard\n---\n")
    editor = start_editor()
    editor.open("shop/cart.py")
    (lens,) = editor.request("textDocument/codeLens", editor.document("shop/cart.py"))
    assert (lens["range"]["start"]["line"], lens["command"]["title"]) == (0, "This file: 1 memory")
    (mark,) = editor.expect(".killick/memories/db.md", "invalid")
    assert (mark["range"]["start"]["line"], "never fires" in mark["message"]) == (2, True)


def test_a_syntax_error_lifts_no_hard_rule_and_frees_none_of_its_support(shop, cap, decide):
    shop.remember(RULE, f"memory:{cap.id}", triggers=["nuke"], enforce="hard")
    shop.edit("shop/cart.py", "def total(self, discount=0):", "de total(:")
    assert decide("make nuke")[0] == "deny"
    with pytest.raises(KillickError, match="only a person"):
        shop.project.as_agent().retract(cap.id)
