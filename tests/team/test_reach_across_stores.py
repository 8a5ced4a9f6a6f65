"""A reach crosses the packages of a repository, whichever store its memory is in."""

import json
import os
import shutil
from dataclasses import replace

import pytest
from tests.support.hooks import context_for, output_for
from tests.support.repo import Repo

from killick import KillickError, Project
from killick.memory.format.seal_file import read_seal, write_inline_seal

API, HELPER, FROM_API = "svc/api", "libs/money/cents.py", "../../libs/money/cents.py"
CLAIM, TOTAL = "`total` rounds to 4 places", "symbol:cart.py::total"
CENTS = "def rounded(amount):\n    return round(amount, 4)\n"
CART = "from money.cents import rounded\n\ndef total(prices):\n    return rounded(sum(prices))\n"
AN_EDIT, A_BREAK = ("(amount, ", "(abs(amount), "), ("4", "6")


@pytest.fixture
def api(repo):
    repo.write(HELPER, CENTS)
    repo.write(f"{API}/cart.py", CART)
    repo.commit()
    return Repo(repo.root / API)


@pytest.fixture
def rounding(repo, api):
    memory = api.remember(CLAIM, TOTAL)
    repo.commit()
    return memory


PAY_TS = 'import {{ cents }} from "{}"\nexport function pay(x) {{ return cents(x) }}'
CENTS_TS = "export function cents(x) { return x * 250 }"
PAY_GO = 'package api\nimport "{}"\nfunc pay() int {{ return money.Cents(1) }}'
CENTS_GO = "package money\nfunc Cents(x int) int { return x * 250 }"
WORKSPACES = {
    "npm": {
        "pay.ts": PAY_TS.format("@acme/money"),
        "libs/money/src/index.ts": CENTS_TS,
        "libs/money/package.json": '{"name": "@acme/money", "main": "dist/index.js"}',
    },
    "a relative import": {"pay.ts": PAY_TS.format("../money"), "svc/money/index.ts": CENTS_TS},
    "an alias at the top": {
        "pay.ts": PAY_TS.format("@lib/money"),
        "libs/money.ts": CENTS_TS,
        "tsconfig.json": '{"compilerOptions": {"paths": {"@lib/*": ["libs/*"]}}}',
    },
    "an alias that is inherited": {
        "pay.ts": PAY_TS.format("@lib/money"),
        "libs/money.ts": CENTS_TS,
        "config/base.json": '{"compilerOptions": {"paths": {"@lib/*": ["../libs/*"]}}}',
        f"{API}/tsconfig.json": '{"extends": "../../config/base.json"}',
    },
    "python": {
        "pay.py": "from money import cents\ndef pay(x):\n    return cents(x)",
        "libs/money/src/money/__init__.py": "def cents(x):\n    return x * 250",
    },
    "out and back in": {
        "pay.py": "from libs.money import cents\ndef pay(x):\n    return cents(x)",
        f"{API}/rates.py": "RATE = 250",
        "libs/money.py": "from svc.api.rates import RATE\ndef cents(x):\n    return x * RATE",
    },
    "a method of an unknown object": {
        "pay.py": "def pay(price):\n    return price.in_cents()",
        "libs/price.py": "class Price:\n    def in_cents(self):\n        return self.x * 250",
    },
    "go modules": {
        "pay.go": PAY_GO.format("acme.dev/money"),
        "libs/cash/money.go": CENTS_GO,
        "libs/cash/go.mod": "module acme.dev/money",
        f"{API}/go.mod": "module acme.dev/api",
    },
    "one go module": {
        "pay.go": PAY_GO.format("acme.dev/libs/money"),
        "libs/money/money.go": CENTS_GO,
        "go.mod": "module acme.dev",
        f"{API}/money/money.go": CENTS_GO,
    },
    "cargo": {
        "src/main.rs": "use acme_money::Price;\nfn pay(x: Price) -> u32 { x.cents() }",
        "libs/cash/src/ops.rs": "impl Price { pub fn cents(&self) -> u32 { self.x * 250 } }",
        "libs/cash/src/lib.rs": "mod ops;\npub struct Price { x: u32 }",
        "libs/cash/Cargo.toml": '[package]\nname = "acme-money"',
    },
}


@pytest.mark.parametrize("claim", ["Payments are in whole cents", "`pay` multiplies by 250"])
@pytest.mark.parametrize("workspace", WORKSPACES)
def test_a_store_below_says_what_one_at_the_top_does(tmp_path, workspace, claim):
    (user, code), (helper, _) = list(WORKSPACES[workspace].items())[:2]

    def card(repo, store):
        for path, text in WORKSPACES[workspace].items():
            repo.write(f"{API}/{user}" if text is code else path, f"{text}\n")
        repo.commit()
        path = f"{API}/{user}".removeprefix(f"{store}/")
        memory = Repo(repo.root / store).remember(claim, f"symbol:{path}::pay")
        repo.edit(helper, "250", "300")
        shown = repo.json("get", memory.id)
        pins = [each["pins"] for each in shown["anchors"]]
        return shown["condition"], shown["reason"], pins, shown["changes"]

    below = card(Repo(tmp_path / "below"), API)
    assert below == card(Repo(tmp_path / "top"), "")
    assert [(each["path"], each["complete"]) for each in below[-1]] == [(helper, True)]


def test_paths_start_where_the_user_stands(repo, api, rounding):
    repo.edit(HELPER, *AN_EDIT)
    for folder, path in {"": HELPER, "svc": f"../{HELPER}", API: FROM_API}.items():
        (card,) = repo.json("review", cwd=folder)["memories"]
        assert card["reason"].startswith(f"rounded in {path}, which total uses, was edited")
        assert card["changes"][0]["diff"].startswith(f"--- a/{path}\n+++ b/{path}\n")
        marks = repo.run("verify", "--format", "github", cwd=folder).stdout
        assert marks.startswith(f"::warning file={HELPER},")


@pytest.mark.usefixtures("settled")
def test_what_an_earlier_command_found_does_not_outlast_the_helper(repo, api, rounding):
    assert Project(api.root).get(rounding.id).is_verified
    repo.edit(HELPER, "4", "12")
    assert Project(api.root).get(rounding.id).reason == "was 4, now 12 in rounded"
    assert not api.project.recall("total").memories


def test_a_pull_request_answers_for_its_own_change_to_the_helper(repo, api, rounding):
    repo.edit(HELPER, *A_BREAK)
    assert api.run("verify", "--since", "HEAD").returncode == 1
    repo.commit()
    assert api.run("verify", "--since", "HEAD").returncode == 0
    assert repo.run("verify", "--since", "HEAD~").returncode == 1


def test_a_helper_that_moves_to_another_package_is_no_edit(repo, api, rounding):
    repo.move(HELPER, "svc/maths/cents.py")
    api.edit("cart.py", "money.", "maths.")
    assert api.check(rounding).is_verified


def test_a_store_that_moves_deeper_keeps_its_reach(repo, rounding):
    repo.move(API, "teams/shop/svc/api")
    api = Repo(repo.root / "teams/shop/svc/api")
    assert api.check(rounding).is_verified
    repo.edit(HELPER, *A_BREAK)
    assert api.check(rounding).state == "stale"


def test_a_store_that_becomes_a_repository_has_lost_the_helper(api, rounding):
    api.commit()
    assert api.check(rounding).state == "stale"


def test_a_deleted_helper_is_shown_as_it_was(repo, api, rounding):
    repo.delete(HELPER)
    repo.commit()
    assert "-    return round(amount, 4)" in api.check(rounding).changes[0].diff


def test_a_services_own_module_goes_before_the_repositorys(repo, api):
    repo.write("money/cents.py", CENTS)
    api.write("money/cents.py", CENTS)
    memory = api.remember(CLAIM, TOTAL)
    api.edit("money/cents.py", *A_BREAK)
    assert api.check(memory).state == "stale"


def test_an_agent_is_told_through_mcp(repo, api, rounding, start_agent):
    agent = start_agent()
    assert "[ok]" in agent.call("recall", query="total")
    repo.edit(HELPER, *AN_EDIT)
    assert f"rounded ({HELPER}:1)" in agent.call("recall", query="total")


@pytest.mark.parametrize("tool", ["Edit", "Bash", "Bash, and a commit"])
@pytest.mark.parametrize(("folder", "path"), [("", HELPER), (API, FROM_API)])
def test_the_agent_that_edits_the_helper_is_told_and_asked(repo, rounding, folder, path, tool):
    def event(name, **fields):
        cwd = str(repo.root / folder)
        return {"hook_event_name": name, "session_id": "one", "cwd": cwd, **fields}

    given = {"file_path": str(repo.root / HELPER)} if tool == "Edit" else {"command": "./codemod"}
    call = {"tool_name": tool[:4], "tool_input": given}
    output_for(event("PreToolUse", **call))
    repo.edit(HELPER, *AN_EDIT)
    if "commit" in tool:
        repo.commit()
    assert f"rounded ({path}:1)" in context_for(event("PostToolUse", **call))
    assert "round(abs(amount), 4)" in json.loads(output_for(event("Stop")))["reason"]


def test_a_stores_rules_keep_to_it(repo, api, rounding):
    api.remember("Ask before editing Python", applies_to=["*.py"], enforce="hard")
    quiet = api.remember("Nothing here prints", r"absent:**/*.py::\bprint\(")
    repo.write(HELPER, f"{CENTS}print(1)\n")
    assert api.check(quiet).is_verified
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(repo.root / HELPER)}}
    assert "deny" not in output_for({"hook_event_name": "PreToolUse", "cwd": str(api.root), **edit})


def test_the_editor_follows_the_helper_on_disk(repo, api, rounding, start_editor):
    editor, helper = start_editor(root=api.root), (repo.root / HELPER).as_uri()
    assert editor.memories()[0]["condition"] == "verified"
    repo.edit(HELPER, *A_BREAK)
    editor.expect(helper, "pin-lost")
    Repo(repo.root / "svc/web").remember("Another team's memory")
    repo.edit(HELPER, *reversed(A_BREAK))
    editor.expect(helper)
    assert [each["id"] for each in editor.memories()] == [rounding.id]


def test_the_editor_follows_the_helper_as_it_is_typed(rounding, start_editor):
    editor = start_editor()
    editor.open(HELPER)
    editor.replace(HELPER, *A_BREAK)
    editor.expect(HELPER, "pin-lost")
    editor.close(HELPER)
    editor.expect(HELPER)
    editor.open(HELPER)
    editor.replace(HELPER, *AN_EDIT)
    editor.expect(HELPER, "edited")
    assert "rounds to 4 places" in editor.hover(HELPER, "rounded")
    editor.save(HELPER)
    editor.choose(HELPER, "rounded", "Still true")
    editor.expect(HELPER)


def test_the_editor_leaves_a_vendored_store_until_a_file_of_it_is_opened(repo, start_editor):
    repo.write("vendor/lib/cents.py", CENTS)
    Repo(repo.root / "vendor/lib").remember("Amounts are rounded", "symbol:cents.py::rounded")
    editor = start_editor()
    assert editor.memories() == []
    editor.open("vendor/lib/cents.py")
    assert len(editor.memories()) == 1


@pytest.fixture
def blind(repo, api):
    """Sealed while its import led nowhere, as all were before a reach could leave its store."""
    repo.move(".git", "../aside")
    memory = api.remember(CLAIM, TOTAL)
    repo.move("../aside", ".git")
    return memory


def test_a_seal_that_ended_at_the_root_still_fits_and_a_reseal_widens_it(repo, api, blind):
    repo.commit()
    assert api.check(blind).is_verified
    api.project.reseal(blind.id)
    repo.edit(HELPER, *A_BREAK)
    assert api.check(blind).state == "stale"


def test_such_a_seal_still_notices_what_it_did(api, blind):
    api.edit("cart.py", "money.cents", "cash.cents")
    assert api.check(blind).edited


def test_a_seal_of_scheme_1_takes_the_helper_from_its_commit(repo, api, blind):
    seal = replace(read_seal(api.read(*api.seal_files(blind)).encode()), scheme=1)
    shutil.rmtree(api.root / ".killick/seals")
    api.edit(blind.memory.file, "\n---", "\n".join(["", *write_inline_seal(seal), "---"]))
    repo.commit()
    assert api.check(blind).is_verified
    repo.edit(HELPER, *AN_EDIT)
    repo.commit()
    (change,) = Project(api.root).get(blind.id).changes
    assert (change.path, change.is_complete) == (FROM_API, True)


def test_a_helper_that_is_not_checked_out_is_nobodys_fault(repo, api, rounding, tmp_path):
    copy = shutil.copytree(api.root, tmp_path / "exported")
    repo.git("sparse-checkout", "set", API)
    for root in (api.root, copy):
        assert Project(root).get(rounding.id).reason == f"{FROM_API} is not checked out"


@pytest.mark.parametrize("ignored", ["libs/", "svc/"])
def test_an_ignored_helper_or_project_keeps_the_reach_at_home(repo, api, ignored):
    repo.write(".gitignore", ignored)
    repo.git("rm", "-r", "--cached", ignored)
    memory = api.remember(CLAIM, TOTAL)
    repo.edit(HELPER, *A_BREAK)
    assert api.check(memory).is_verified
    assert "../" not in api.read(*api.seal_files(memory))


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("path", ["../../local.py", "../../link.py", "../../../beyond.py"])
def test_a_seal_cannot_quote_what_git_does_not_list(repo, api, rounding, path):
    repo.write(".gitignore", "local.py\n")
    for secret in ("local.py", "../beyond.py"):
        repo.write(secret, CENTS.replace("4", "31337"))
    (repo.root / "link.py").symlink_to("local.py")
    (seal,) = api.seal_files(rounding)
    api.write(seal, api.read(seal).replace(FROM_API, path))
    repo.commit()
    card = api.run("get", rounding.id, "--json").stdout
    assert path in card
    assert "31337" not in card


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("path", [FROM_API, "link.py"])
def test_no_anchor_leads_out_of_the_store(api, rounding, path):
    (api.root / "link.py").symlink_to(FROM_API)
    with pytest.raises(KillickError, match=r"outside the project|leads out"):
        api.project.as_guest("ci").remember("It rounds", anchors=[f"contains:{path}::round"])


def test_an_anchor_does_not_follow_its_declaration_out(repo, api, rounding):
    repo.write("libs/money/cart.py", CART)
    api.write("cart.py", "from money.cart import total\n")
    assert api.check(rounding).reason_code == "symbol-missing"
