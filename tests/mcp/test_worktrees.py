"""An agent enters a git worktree, while its server stays where it was started."""

import asyncio
import json
import os
import shutil

import mcp
import pytest
from mcp import types
from tests.support.agent import StdioAgent
from tests.support.hooks import context_for
from tests.support.processes import KILLICK
from tests.support.repo import CART, CLAIM, TOTAL, Repo

from killick import NoStoreError, Project
from killick.mcp.keys import Keys
from killick.userdata import activity
from killick.userdata.folders import checkout_folder, data_folder
from killick.userdata.inbox import Inbox


class RoamingAgent(StdioAgent):
    capabilities = ("roots",)
    roots = ()
    """Folders, or the reply itself, or None for no reply."""

    def exchange(self, message):
        incoming = super().exchange(message)
        while incoming and "method" in incoming:
            if incoming["method"] == "roots/list" and self.roots is not None:
                reply = {"jsonrpc": "2.0", "id": incoming["id"], **self._reply()}
                print(json.dumps(reply), file=self.process.stdin, flush=True)
            incoming = json.loads(self.process.stdout.readline())
        return incoming

    def _reply(self):
        if isinstance(self.roots, dict):
            return self.roots
        return {"result": {"roots": [{"uri": each.as_uri()} for each in self.roots]}}


@pytest.fixture
def start_roaming(repo):
    agents = []

    def start(*flags, cwd=repo.root):
        agents.append(RoamingAgent(cwd, flags=flags))
        return agents[-1]

    yield start
    assert all(each.quit() == 0 for each in agents)


def add_worktree(repo, path=".claude/worktrees/new cap"):
    repo.git("worktree", "add", "--quiet", "--detach", path)
    return Repo(repo.root / path)


@pytest.fixture
def tree(shop, cap):
    """Inside the main one, as Claude Code has it. The cap is broken there."""
    shop.commit()
    tree = add_worktree(shop)
    tree.edit(CART, "30", "50")
    return tree


def test_verdicts_and_new_memories_follow_the_agent_in_and_out(shop, cap, tree, start_roaming):
    agent = start_roaming()
    agent.roots = [shop.root]
    assert "[ok]" in agent.call("recall", query="total")
    agent.roots = [tree.root, shop.root.parent]
    assert agent.call("recall", query="total").startswith("(1 stale memory hidden: ")
    agent.call("outcome", recall=agent.recall_id, result="unused")
    agent.call("remember", claim="The cap is 50", supersedes=[cap.id])
    assert len(tree.project.memories()) == 2
    assert [each.claim for each in shop.project.memories()] == [CLAIM]

    started_inside = start_roaming(cwd=tree.root)
    shop.git("worktree", "remove", "--force", str(tree.root))
    for each in (agent, started_inside):
        each.roots = [shop.root]
        assert f"{cap.id} [ok]" in each.call("recall", query="total")


@pytest.mark.filterwarnings("ignore::mcp.MCPDeprecationWarning")
def test_the_protocol_without_server_requests_gives_its_roots_too(shop, cap, tree):
    async def verdicts():
        places = [shop.root, tree.root]

        async def list_roots(_context):
            return types.ListRootsResult(roots=[types.Root(uri=places.pop(0).as_uri())])

        server = mcp.StdioServerParameters(
            command=KILLICK[0], args=[*KILLICK[1:], "serve"], cwd=shop.root, env=dict(os.environ)
        )
        async with mcp.Client(mcp.stdio_client(server), list_roots_callback=list_roots) as client:
            assert client.protocol_version == "2026-07-28"
            results = [await client.call_tool("get", {"id": cap.id}) for _ in range(2)]
        return [each.content[0].text.split()[1] for each in results]

    assert asyncio.run(verdicts()) == ["[ok]", "[stale]"]


def test_only_the_editor_of_the_agent_s_work_tree_answers(
    shop, cap, tree, start_editor, start_roaming
):
    editor, agent = start_editor(), start_roaming()
    editor.request("killick/endpoint")
    editor.open(CART)
    editor.replace(CART, ", 2)", ", 3)")
    editor.expect(CART, "edited")
    agent.roots = [shop.root]
    assert "in an unsaved buffer" in agent.call("get", id=cap.id)
    agent.roots = [tree.root]
    assert "[stale]" in agent.call("get", id=cap.id)

    editor = start_editor(root=tree.root)
    editor.request("killick/endpoint")
    tree.edit(CART, "50", "30")
    editor.open(CART)
    editor.replace(CART, "30", "70")
    editor.expect(CART, "pin-lost")
    assert "70" in agent.call("get", id=cap.id)


def test_a_named_folder_wins(shop, cap, tree, start_roaming):
    agent = start_roaming("--dir", str(shop.root))
    agent.roots = [tree.root]
    assert "[ok]" in agent.call("get", id=cap.id)


def test_a_client_that_gives_no_roots_is_served_where_it_last_was(shop, cap, tree, start_roaming):
    agent = start_roaming()
    failures = [None, None, {"error": {"code": -32601, "message": "no"}}, {"result": {"roots": 5}}]
    for agent.roots in [*failures, [], [shop.root.parent], [shop.root.parent / "gone"]]:
        assert "[ok]" in agent.call("get", id=cap.id)
    agent.roots = [tree.root]
    agent.call("recall")
    for agent.roots in ([tree.root], failures[2]):
        assert "[stale]" in agent.call("get", id=cap.id)


def test_a_package_keeps_its_own_store_in_every_work_tree(repo, start_roaming, tmp_path):
    repo.remember("This is the whole repository")
    package = Repo(repo.root / "package").add_shop()
    cap = package.remember(CLAIM, TOTAL)
    repo.commit()
    tree = add_worktree(repo, "../beside")
    tree.edit(f"package/{CART}", "30", "50")
    other = Repo(tmp_path / "other")
    other.remember("This is another project")

    agent = start_roaming(cwd=package.root)
    agent.roots = [other.root, repo.root]
    assert "[ok]" in agent.call("get", id=cap.id)
    agent.roots = [tree.root]
    assert "[stale]" in agent.call("get", id=cap.id)
    agent.roots = [other.root]
    assert "another project" in agent.call("recall")
    assert data_folder(tree.root / "package") == data_folder(package.root) != data_folder(repo.root)


def test_a_work_tree_without_a_store_does_not_borrow_the_one_around_it(
    shop, cap, tree, start_roaming
):
    shutil.rmtree(tree.root / ".killick")
    agent = start_roaming()
    agent.roots = [tree.root]
    assert "no memory store" in agent.call("recall", query="total")
    assert "no memory store" in tree.run("recall", cwd="shop").stderr
    with pytest.raises(NoStoreError):
        Project.find(tree.root / CART)


def work_in(repo, prompt):
    """Leaves a map memory, an item in the inbox, and entries in the logs."""
    repo.project.capture(True)
    Inbox(repo.root).capture("rule", f"Never {prompt.lower()} by hand", "a prompt")
    repo.project.recall(prompt)
    edit = {"tool_name": "Edit", "tool_input": {"file_path": CART}}
    for name, fields in (
        ("UserPromptSubmit", {"prompt": prompt}),
        ("PostToolUse", edit),
        ("Stop", {}),
    ):
        context_for({"hook_event_name": name, "session_id": "s", "cwd": str(repo.root), **fields})


def assert_is_known(repo, prompt):
    assert f"The task “{prompt}” changed {CART}" in repo.run("recall", CART).stdout
    assert f"Never {prompt.lower()} by hand" in repo.run("consolidate").stdout
    assert prompt in [each.about for each in activity.recent(repo.root, 100)]
    assert Project(repo.root).capture()


@pytest.mark.parametrize("is_bare", [False, True])
def test_the_user_s_own_records_outlive_a_work_tree(shop, cap, is_bare):
    shop.commit()
    if is_bare:
        shop.git("clone", "--quiet", "--bare", ".", "../bare.git")
        shop = add_worktree(Repo(shop.root.parent / "bare.git"), "../first")
    tree = add_worktree(shop, "../second")
    work_in(tree, "Round the coupons to cents")
    shop.git("worktree", "remove", "--force", str(tree.root))
    assert_is_known(shop, "Round the coupons to cents")


def test_records_that_were_kept_for_each_work_tree_are_found(shop, cap, tree, tmp_path):
    work_in(shop, "Print the receipts in colour")
    # A clone gets a folder for its root alone, as every work tree once did.
    shop.git("clone", "--quiet", ".", "../clone")
    work_in(clone := Repo(tmp_path / "clone"), "Round the coupons to cents")
    Keys(clone.root).create("ci", "read")
    checkout_folder(clone.root).rename(checkout_folder(tree.root))

    for repo in (shop, tree):
        assert_is_known(repo, "Round the coupons to cents")
        assert_is_known(repo, "Print the receipts in colour")
    assert (len(Keys(tree.root).all()), Keys(shop.root).all()) == (1, [])
    shop.project.purge(grep="the coupons to cents", apply=True)
    left = [each for each in checkout_folder(tree.root).rglob("*") if each.is_file()]
    assert not any(b"coupons" in each.read_bytes() for each in left)


def test_a_folder_that_the_repository_does_not_name_gets_none_of_its_records(shop, tree, tmp_path):
    shutil.copytree(tree.root, tmp_path / "copy")
    assert data_folder(tree.root) == data_folder(shop.root) != data_folder(tmp_path / "copy")
