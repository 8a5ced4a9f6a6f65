"""The agent that edits is told what it put in doubt, and is asked once to settle it."""

import json
import subprocess
from functools import partial
from itertools import count

import pytest
from tests.support.hooks import output_for
from tests.support.repo import CART, CLAIM

from killick import KillickError

ROUNDING = (", 2)", ", 3)")
ADD = "symbol:shop/cart.py::Cart.add"


class Agent:
    """Takes its turn as Claude Code does, with a hook before each tool and after it."""

    def __init__(self, shop, hook, session="one"):
        self.shop, self.hook, self.session, self.calls = shop, hook, session, count()
        hook("UserPromptSubmit", prompt="go on", session_id=session)

    def use(self, tool, arguments, effect):
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"t{next(self.calls)}"}
        self.hook("PreToolUse", session_id=self.session, **call)
        effect()
        return self.hook("PostToolUse", session_id=self.session, **call)

    def edit(self, old, new):
        return self.use("Write", {"file_path": CART}, lambda: self.shop.edit(CART, old, new))

    def run(self, command, effect=None):
        effect = effect or (lambda: self.shop.git(*command.split()[1:]))
        return self.use("Bash", {"command": command}, effect)

    def stop(self, **fields):
        event = {"hook_event_name": "Stop", "session_id": self.session, **fields}
        return json.loads(output_for(event, self.shop.root) or "{}")


@pytest.fixture
def agent(shop, cap, hook):
    shop.commit()
    return Agent(shop, hook)


def test_an_edit_is_told_once_what_it_put_in_doubt(agent, cap):
    line, advice = agent.edit(*ROUNDING)
    assert line == f"this edit put {cap.id} in doubt: {CLAIM} — changed: Cart.total ({CART}:15)"
    assert "reseal, supersede or retract" in advice
    assert agent.edit(", 3)", ", 4)") == []


def test_at_stop_it_is_asked_once_with_the_card(agent, cap):
    agent.edit(*ROUNDING)
    assert agent.stop(stop_hook_active=True) == {}
    reply = agent.stop()
    assert reply["decision"] == "block"
    assert f"{cap.id} [edited] {CLAIM}" in reply["reason"]
    assert "| +    return round(subtotal * (100 - discount) / 100, 3)" in reply["reason"]
    assert "open the code" in reply["reason"].partition("</killick-memory>")[2]
    agent.edit(", 3)", ", 4)")
    agent.hook("SessionStart", source="compact")
    assert agent.stop() == {}


def test_what_it_has_settled_or_undone_is_not_asked_but_its_next_doubt_is(agent, shop, cap):
    agent.edit(*ROUNDING)
    agent.edit(*reversed(ROUNDING))
    assert agent.stop() == {}
    agent.edit(*ROUNDING)
    shop.project.reseal(cap.id)
    assert agent.stop() == {}
    assert cap.id in agent.edit(", 3)", ", 4)")[0]
    assert cap.id in agent.stop()["reason"]


def test_what_it_broke_is_asked_with_a_rewording(agent):
    agent.edit("30", "50")
    assert "suggested: `total` never takes off more than 50 percent" in agent.stop()["reason"]


@pytest.mark.parametrize("git", ["none", "clean", "changed", "commits"])
def test_a_script_that_names_no_file_is_found_out(shop, cap, hook, git):
    if git != "none":
        shop.commit()
    if git == "changed":
        shop.edit(CART, "positive", "above zero")

    def script():
        shop.edit(CART, *ROUNDING)
        if git == "commits":
            shop.git("switch", "--create", "rounding")
            shop.commit()

    agent = Agent(shop, hook)
    assert f"put {cap.id} in doubt" in agent.run("./codemod", script)[0]
    assert cap.id in agent.stop()["reason"]


def test_a_persons_edit_of_the_same_file_is_not_the_agents(agent, shop, cap):
    positive = shop.remember("`Cart.add` refuses a quantity below 1", ADD)
    shop.edit(CART, *ROUNDING)
    assert agent.run("make test", lambda: None) == []
    line, _ = agent.edit("must be positive", "is too small")
    assert positive.id in line
    reason = agent.stop()["reason"]
    assert (positive.id in reason, cap.id in reason) == (True, False)


def test_another_conversations_edit_during_a_command_is_that_ones(agent, shop, cap, hook):
    other = Agent(shop, hook, "two")
    assert agent.run("make test", lambda: other.edit(*ROUNDING)) == []
    assert agent.stop() == {}
    assert cap.id in other.stop()["reason"]


@pytest.mark.parametrize("new", [ROUNDING, ("30", "50")], ids=["doubted", "broken"])
@pytest.mark.parametrize(
    "command",
    ["git switch other", "git pull . other", "git merge --squash other", "git checkout other -- ."],
)
def test_what_git_brings_is_nobodys_doing_here(agent, shop, command, new):
    shop.git("switch", "--create", "other")
    shop.edit(CART, *new)
    shop.commit()
    shop.git("switch", "main")
    assert agent.run(command) == []
    assert agent.edit("must be positive", "is too small") == []
    assert agent.stop() == {}


def test_nor_is_a_pull_inside_a_script_or_a_stash_put_back(agent, shop):
    shop.edit(CART, *ROUNDING)
    assert agent.run("git stash") == agent.run("git stash pop") == []
    shop.git("switch", "--create", "other")
    shop.commit()
    shop.git("switch", "main")
    assert agent.run("make sync", lambda: shop.git("pull", ".", "other")) == []
    assert agent.stop() == {}


def test_a_subagents_doubt_is_put_to_its_parent(agent, shop, cap, hook):
    shop.edit(CART, *ROUNDING)
    hook("PostToolUse", tool_name="Write", tool_input={"file_path": CART}, agent_id="sub")
    assert cap.id in agent.stop()["reason"]


def test_a_user_can_switch_the_asking_off(agent, shop, cap, monkeypatch):
    agent.edit(*ROUNDING)
    stop = json.dumps({"hook_event_name": "Stop", "session_id": "one"})
    assert shop.run("hook", "--no-ask", stdin=stop).stdout == ""
    monkeypatch.setenv("KILLICK_ASK", "0")
    assert shop.run("hook", stdin=stop).stdout == ""
    monkeypatch.delenv("KILLICK_ASK")
    assert cap.id in json.loads(shop.run("hook", stdin=stop).stdout)["reason"]


def test_no_secret_is_copied_with_a_files_earlier_text(agent, shop, home):
    secret = "ghp_" + "a1B2" * 9
    shop.write("shop/keys.py", f"TOKEN = '{secret}'\n")
    agent.run("./codemod", lambda: shop.edit("shop/keys.py", "TOKEN", "KEY"))
    assert not any(secret.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())


def test_what_a_person_saves_in_the_editor_during_a_command_is_theirs(agent, start_editor):
    editor = start_editor()
    editor.open(CART)

    def typing():
        editor.replace(CART, *ROUNDING)
        editor.save(CART)
        editor.hover(CART, "def total")

    assert agent.run("make test", typing) == []
    assert agent.stop() == {}


def test_to_break_what_it_was_asked_about_is_asked_again(agent, cap):
    agent.edit(*ROUNDING)
    assert "[edited]" in agent.stop()["reason"]
    agent.edit("30", "50")
    assert "[stale]" in agent.stop()["reason"]


@pytest.mark.parametrize("git", ["git stash list", "git restore --staged .", "git reset -q"])
def test_git_that_leaves_the_files_alone_hides_no_edit(agent, shop, cap, git):
    assert cap.id in agent.run(f"./codemod; {git}", lambda: shop.edit(CART, *ROUNDING))[0]


@pytest.mark.parametrize(("old", "new"), [ROUNDING, ("30", "50")])
def test_to_undo_its_edit_after_settling_it_is_a_new_matter(agent, shop, cap, old, new):
    agent.edit(old, new)
    settled = shop.project.supersede(cap.id, CLAIM.replace("30", "50") if old == "30" else "Capped")
    assert agent.stop() == {}
    assert settled.id in agent.edit(new, old)[0]
    agent.edit("must be positive", "is too small")
    assert settled.id in agent.stop()["reason"]


@pytest.mark.parametrize("edits", [(ROUNDING, (", 3)", ", 4)")), (("30", "50"), ("50", "60"))])
def test_to_undo_its_edit_does_not_make_a_persons_its_own(agent, shop, edits):
    persons, own = edits
    shop.edit(CART, *persons)
    agent.edit(*own)
    assert agent.edit(*reversed(own)) == []
    assert agent.stop() == {}


def test_a_break_that_it_mended_is_the_persons_when_they_make_it_again(agent, shop):
    agent.edit("30", "50")
    agent.edit("50", "30")
    shop.edit(CART, "30", "50")
    assert agent.stop() == {}


def test_a_break_stays_its_own_after_a_compaction_and_a_persons_edit(agent, shop, cap):
    agent.edit("30", "50")
    agent.hook("SessionStart", source="compact", session_id="one")
    shop.edit(CART, "must be positive", "is too small")
    assert cap.id in agent.stop()["reason"]


def test_another_conversations_command_meanwhile_is_that_ones(agent, shop, cap, hook):
    other = Agent(shop, hook, "two")
    sed = partial(other.run, f"sed -i s/2/3/ {CART}", lambda: shop.edit(CART, *ROUNDING))
    assert agent.run("make test", sed) == []
    assert agent.stop() == {}
    assert cap.id in other.stop()["reason"]


def test_a_stash_that_it_takes_back_at_once_hides_nothing(agent, shop, cap):
    line = "./codemod && git stash -u && make test; git stash pop"
    assert cap.id in agent.run(line, lambda: shop.edit(CART, *ROUNDING))[0]


def test_its_own_revert_is_its_doing(agent, shop, cap):
    shop.edit(CART, "30", "50")
    shop.commit()
    raised = shop.project.supersede(cap.id, CLAIM.replace("30", "50"))
    shop.commit()
    assert f"broke {raised.id}" in agent.run("git revert --no-edit HEAD~1")[0]


def test_a_conflict_in_another_file_hides_nothing(agent, shop, cap):
    for switch in (("--create", "theirs"), ("-",)):
        shop.git("switch", *switch)
        shop.write("notes.txt", switch[-1])
        shop.commit()
    subprocess.run(["git", "merge", "theirs"], cwd=shop.root, capture_output=True)
    assert "AA notes.txt" in shop.git("status", "--short")
    assert cap.id in agent.run("./codemod", lambda: shop.edit(CART, *ROUNDING))[0]


def test_it_is_told_what_it_broke_in_an_ignored_file(agent, shop):
    shop.write(".gitignore", ".env\n")
    shop.write(".env", "PORT=8000\n")
    port = shop.remember("The dev server listens on 8000", "contains:.env::^PORT=8000")
    edit = {"file_path": ".env", "old_string": "8000", "new_string": "9000"}
    assert port.id in agent.use("Edit", edit, lambda: shop.edit(".env", "8000", "9000"))[0]
    assert port.id in agent.stop()["reason"]


def test_a_patch_in_a_shell_is_found_after_a_cd(agent, shop, cap):
    patch = "cd shop && apply_patch <<END\n*** Begin Patch\n*** Update File: cart.py\nEND"
    assert cap.id in agent.run(patch, lambda: shop.edit(CART, *ROUNDING))[0]


def test_it_is_told_when_what_it_broke_is_in_another_worktree(agent, shop, cap, tmp_path):
    shop.git("worktree", "add", "--quiet", str(tmp_path / "other"))
    file = tmp_path / "other" / CART
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(shop.root)}
    event |= {"tool_name": "Write", "tool_input": {"file_path": str(file)}}
    file.write_text(file.read_text().replace("30", "50"))
    told = json.loads(output_for(event))["hookSpecificOutput"]["additionalContext"]
    assert (cap.id in told, f"worktree {tmp_path / 'other'}" in told) == (True, True)


def test_it_cannot_reseal_what_has_changed_again_since_its_card(agent, shop, cap):
    tools = shop.project.as_agent()
    agent.edit(*ROUNDING)
    assert cap.id in agent.stop()["reason"]
    shop.edit(CART, ", 3)", ", 4)")
    with pytest.raises(KillickError, match="changed since its card"):
        tools.reseal(cap.id)
    with pytest.raises(KillickError, match="changed since its card"):
        tools.consolidate([{"action": "reseal", "id": cap.id}])
    tools.get(cap.id)
    shop.edit(CART, "must be positive", "is too small")
    assert tools.reseal(cap.id).is_verified
    agent.edit(", 4)", ", 5)")
    assert tools.reseal(cap.id).is_verified
