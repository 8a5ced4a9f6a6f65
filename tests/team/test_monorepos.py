"""Whoever stands above several stores is served by all, with paths from where they stand."""

import json
import shutil

import pytest
from tests.support.hooks import context_for, output_for
from tests.support.repo import CART, CLAIM, TOTAL, Repo

API = "svc/api"


@pytest.fixture(params=["a store at the root", "no store at the root", "no repository"])
def top(request, repo):
    if request.param == "a store at the root":
        repo.remember("Releases are cut on Mondays")
    assert Repo(repo.root / API).add_shop().project
    if request.param != "no repository":
        repo.commit()
    return repo


@pytest.fixture
def api(top):
    return Repo(top.root / API)


@pytest.fixture
def cap(api):
    return api.remember(CLAIM, TOTAL)


def test_verify_at_the_root_fails_for_a_store_below(top, api, cap):
    assert top.run("verify").returncode == 0
    api.delete(CART)
    result = top.run("verify")
    assert result.returncode == 1
    assert f"{cap.id} [stale] {CLAIM} — {API}/{CART} does not exist" in result.stdout
    assert top.json("verify")["memories"][-1]["file"] == f"{API}/{cap.memory.file}"


def test_a_doubt_below_is_shown_and_settled_from_above(top, api, cap):
    api.edit(CART, ", 2)", ", 3)")
    assert f"changed itself: Cart.total ({API}/{CART}:15)" in top.run("get", cap.id[:4]).stdout
    (card,) = top.json("review")["memories"]
    assert card["changes"][0]["path"] == f"{API}/{CART}"
    assert f"({API}/{CART}:15-19)" in top.run("review", stdin="r").stdout
    api.edit(CART, ", 3)", ", 4)")
    top.run("consolidate", "-", stdin=json.dumps({"action": "reseal", "id": cap.id}))
    assert api.check(cap).is_verified


def test_a_new_memory_goes_to_the_store_nearest_its_anchor(top, api):
    saved = top.run("remember", CLAIM, "--anchor", f"symbol:{API}/{CART}::Cart.total")
    assert f"({API}/{CART}:15-19)" in saved.stdout
    assert [each.anchors for each in api.project.memories()] == [(TOTAL,)]
    loose = top.run("remember", "Nobody deploys on Fridays")
    assert len(api.project.memories()) == 1
    assert (top.root / ".killick").is_dir() != (f"anchor the claim in one of {API}" in loose.stderr)


def test_a_value_without_anchors_meets_the_one_that_its_key_has_below(top, api):
    key = ["--subject", "cart", "--key", "cap"]
    top.run("remember", *key, "--value", "30", "--anchor", f"symbol:{API}/{CART}::Cart.total")
    top.run("remember", *key, "--value", "50", "--source", "bot")
    assert [each.memory.value for each in api.project.lookup("cart", "cap")] == ["30", "50"]


def test_get_gives_the_value_of_each_store_that_has_a_key(repo):
    key = ["--subject", "cart", "--key", "cap"]
    for store, value in ((repo, "50"), (Repo(repo.root / API), "30")):
        assert store.project
        store.run("remember", *key, "--value", value)
    shown = repo.run("get", *key).stdout
    assert ("cap is 50" in shown, "cap is 30" in shown) == (True, True)


class TestAMemoryAboveItsAnchor:
    KEY = ("--subject", "api", "--key", "target")
    ANCHOR = f"exists:{API}/{CART}"

    @pytest.fixture(params=["", "svc"])
    def above(self, request, repo):
        """A store between the top and the anchor's is above that too."""
        above = Repo(repo.root / request.param)
        assert all(each.project for each in (repo, above, Repo(repo.root / API).add_shop()))
        return above

    def test_gives_up_its_key(self, repo, above):
        old = above.remember(subject="api", key="target", value="fly", claim="", source="cli")
        repo.run("remember", *self.KEY, "--value", "render", "--anchor", self.ANCHOR)
        now = repo.json("get", *self.KEY)
        assert (now["value"], now["supersedes"], now["state"]) == ("render", [old.id], "ok")

    def test_refuses_its_opposite_or_is_in_tension_with_it(self, repo, above):
        old = above.remember("Releases are cut every 2 weeks")
        opposite = ("remember", "Releases are cut every 3 weeks", "--anchor", self.ANCHOR)
        assert repo.json(*opposite)["conflicts"] == [old.id]
        assert repo.json(*opposite, "--force")["tensions"] == [old.id]

    def test_can_be_contradicted_by_a_link(self, repo, above):
        old = above.remember("Releases are weekly")
        link = ("--link", f"contradicts:{old.id}", "--anchor", self.ANCHOR)
        assert repo.json("remember", "We ship daily", *link)["tensions"] == [old.id]

    def test_is_met_within_one_batch(self, repo, above):
        key = {"subject": "api", "key": "target"}
        notes = [{**key, "value": "fly"}, {**key, "value": "render", "anchors": [self.ANCHOR]}]
        repo.run("remember", "-", stdin="\n".join(map(json.dumps, notes)))
        assert [each["value"] for each in repo.json("list")["memories"]] == ["render"]

    def test_is_none_if_it_is_beside_it(self, repo, above):
        web = Repo(repo.root / "svc/web")
        web.remember(subject="api", key="target", value="fly", claim="")
        repo.run("remember", *self.KEY, "--value", "render", "--anchor", self.ANCHOR)
        assert [each.value for each in Repo(repo.root / API).project.memories()] == ['"render"']
        assert web.project.memories()[0].is_active


def test_a_note_on_memories_of_two_stores_is_told_where_they_are(repo):
    first = repo.remember("Releases are cut on Mondays")
    second = Repo(repo.root / API).remember("The API is frozen on Fridays")
    supports = [word for each in (first, second) for word in ("--anchor", f"memory:{each.id}")]
    refusal = repo.run("remember", "Tuesdays are quiet", *supports).stderr
    assert f"{first.id} is in . and {second.id} is in {API}" in refusal


def test_a_file_is_imported_into_the_store_that_holds_it(top, api):
    api.write("AGENTS.md", "- Coupons are rounded to whole cents before tax\n")
    assert top.run("import", f"{API}/AGENTS.md").returncode == 0
    assert [each.origin for each in api.project.memories()] == ["AGENTS.md:1"]


def test_an_agent_above_recalls_and_reports(top, api, cap, start_agent):
    agent = start_agent()
    line = agent.call("recall", query=f"the total in {API}/{CART}")
    assert line == f"{cap.id} [ok] {CLAIM} ({API}/{CART}:15-19)"
    assert agent.call("outcome", recall=agent.recall_id, result="held") == "recorded for 1 memory"
    agent.call("retract", id=cap.id)
    assert api.check(cap).memory.status == "retracted"


def test_hooks_above_tell_ask_and_stop(top, api, cap):
    def event(name, **fields):
        return {"hook_event_name": name, "session_id": "one", "cwd": str(top.root), **fields}

    api.remember("Never wipe the database", triggers=["nuke"], enforce="hard")
    prompt = event("UserPromptSubmit", prompt="how much can the cart total take off?")
    assert f"{CLAIM} ({API}/{CART}:15-19)" in context_for(prompt)
    command = {"tool_name": "Bash", "tool_input": {"command": "./codemod"}}
    output_for(event("PreToolUse", **command))
    api.edit(CART, ", 2)", ", 3)")
    assert f"changed: Cart.total ({API}/{CART}:15)" in context_for(event("PostToolUse", **command))
    assert f"({API}/{CART}:15-19)" in json.loads(output_for(event("Stop")))["reason"]
    nuke = event("PreToolUse", tool_name="Bash", tool_input={"command": "make nuke"})
    assert '"permissionDecision": "deny"' in output_for(nuke)


def test_a_pull_request_is_marked_with_paths_from_the_top(repo):
    api = Repo(repo.root / API).add_shop()
    api.remember(CLAIM, TOTAL)
    repo.commit()
    api.edit(CART, "30", "50")
    marks = repo.run("verify", "--since", "HEAD", "--format", "github")
    assert marks.stdout.startswith(f"::error file={API}/{CART},line=17")
    assert f"{API}/{CART}" in repo.run("verify", "--since", "HEAD", "--format", "markdown").stdout


@pytest.fixture
def ruled(repo):
    """A committed store below, with a person's hard rule and a fact."""
    api = Repo(repo.root / API).add_shop()
    rule = api.remember("Never wipe the database", triggers=["nuke"], enforce="hard")
    fact = api.remember(CLAIM, TOTAL)
    assert repo.project
    repo.commit()
    return rule, fact


def since_head(repo):
    """The exit code, and the ids in each part of the account."""
    result = repo.run("verify", "--since", "HEAD", "--strict", "--json")
    parts = json.loads(result.stdout)["account"].items()
    return result.returncode, {name: [each["id"] for each in its] for name, its in parts if its}


@pytest.mark.parametrize("gone", [f"{API}/.killick/memories", f"{API}/.killick", "svc"])
def test_a_deleted_store_is_a_deletion_of_its_memories(repo, ruled, gone):
    rule, fact = ruled
    shutil.rmtree(repo.root / gone)
    assert since_head(repo) == (1, {"overruled": [rule.id], "retired": [fact.id]})
    marks = repo.run("verify", "--since", "HEAD", "--format", "github").stdout
    assert marks.startswith(f"::warning file={API}/{rule.memory.file}")


def test_so_is_the_top_one(repo):
    rule = repo.remember("We stay on Postgres", kind="decision")
    assert Repo(repo.root / API).project
    repo.commit()
    shutil.rmtree(repo.root / ".killick")
    assert since_head(repo) == (1, {"overruled": [rule.id]})


def test_a_store_is_followed_to_its_folders_new_name(repo, ruled):
    rule, fact = ruled
    Repo(repo.root / API).edit(CART, ", 2)", ", 3)")
    repo.commit()
    repo.git("mv", API, "service")
    assert since_head(repo) == (0, {})
    repo.write(f"{API}/.killick/state/lock", "")  # As a pull leaves it behind.
    assert since_head(repo) == (0, {})
    repo.edit(f"service/{CART}", "30", "50")
    repo.delete(f"service/{rule.memory.file}")
    assert since_head(repo) == (1, {"overruled": [rule.id], "broken": [fact.id]})


@pytest.mark.usefixtures("ruled")
def test_a_store_that_is_not_checked_out_is_not_deleted(repo):
    repo.git("sparse-checkout", "set", ".killick")
    assert not (repo.root / API / CART).exists()
    assert since_head(repo) == (0, {})


@pytest.mark.parametrize("folder", ["tests/fixtures/old", "vendor/lib", "ignored", ".cache/copy"])
def test_a_store_that_is_not_the_projects_is_left_alone(repo, folder):
    repo.write(".gitignore", "ignored/\n")
    repo.write(f"{folder}/.killick/memories/bad.md", "---\nclaim: [\n---\n")
    assert repo.project
    repo.commit()
    assert repo.run("verify").returncode == 0


@pytest.mark.parametrize(
    ("manifests", "helper", "user"),
    [
        (
            {"libs/money/package.json": '{"name": "@acme/money", "main": "dist/index.js"}'},
            ("libs/money/src/index.ts", "export function cents(x) { return x * 100 }"),
            (
                "apps/web/pay.ts",
                'import { cents } from "@acme/money"\nexport function pay(x) { return cents(x) }',
            ),
        ),
        (
            {"libs/money/pyproject.toml": '[project]\nname = "acme-money"'},
            ("libs/money/src/money/__init__.py", "def cents(x):\n    return x * 100"),
            ("apps/web/pay.py", "from money import cents\ndef pay(x):\n    return cents(x)"),
        ),
        (
            {"libs/cash/go.mod": "module acme.dev/money", "apps/web/go.mod": "module acme.dev/web"},
            ("libs/cash/money.go", "package money\nfunc Cents(x int) int { return x * 100 }"),
            (
                "apps/web/pay.go",
                'package web\nimport "acme.dev/money"\nfunc pay() int { return money.Cents(1) }',
            ),
        ),
        (
            {"libs/cash/Cargo.toml": '[package]\nname = "acme-money"'},
            ("libs/cash/src/lib.rs", "pub fn cents(x: u32) -> u32 { x * 100 }"),
            ("apps/web/src/main.rs", "use acme_money::cents;\nfn pay(x: u32) -> u32 { cents(x) }"),
        ),
    ],
    ids=["npm", "python", "go", "cargo"],
)
def test_the_reach_crosses_the_packages_of_a_workspace(repo, manifests, helper, user):
    for path, text in (*manifests.items(), helper, user):
        repo.write(path, f"{text}\n")
    memory = repo.remember("Payments are in whole cents", f"symbol:{user[0]}::pay")
    repo.edit(helper[0], "100", "10")
    assert [each.path for each in repo.check(memory).changes] == [helper[0]]


def test_patterns_go_to_the_store_that_holds_them_all_and_are_read_from_there(repo):
    def saved(claim, *flags):
        result = repo.run("remember", claim, *flags, "--json")
        return json.loads(result.stdout)

    api = Repo(repo.root / API).add_shop()
    assert repo.project.root != api.project.root
    api.write("tests/test_cart.py", "print(1)\n")
    repo.write("web/app.py", "print(1)\n")
    quiet = saved("The API is quiet", "--anchor", rf"absent:{API}/**, !{API}/tests/**::print\(")
    assert api.project.get(quiet["id"]).is_verified
    both = saved("Nothing prints", "--anchor", rf"absent:{API}/shop/**, web/**::print\(")
    assert repo.project.get(both["id"]).violated
    scoped = saved("Amounts are decimals", "--applies-to", f"{API}/shop/**")
    assert api.project.get(scoped["id"]).memory.applies_to == ("/shop/**",)
    astray = saved("It is calm", "--supersedes", scoped["id"], "--anchor", "file:shop/cart.py")
    assert f"is outside {API}" in astray["error"]


@pytest.mark.parametrize(
    ("glob", "shown"),
    [
        ("/jobs/**", f"{API}/jobs/**"),
        ("*.job", f"{API}/**/*.job"),
        ("./jobs/, !jobs/old/**", f"{API}/jobs/, !{API}/jobs/old/**"),
    ],
)
def test_a_pattern_below_is_shown_as_it_reads_from_above(repo, glob, shown):
    api = Repo(repo.root / API)
    api.write("jobs/night.job", "log(1)\n")
    api.remember("No job prints", rf"absent:{glob}::print\(")
    api.delete("jobs/night.job")
    assert f"no file fits {shown} any more" in repo.run("verify").stdout


def test_a_hard_rule_of_the_root_holds_in_a_folder_with_its_own_store(repo):
    repo.remember("Never wipe the database", triggers=["nuke"], enforce="hard")
    assert Repo(repo.root / API).project
    repo.commit()
    call = {"tool_name": "Bash", "tool_input": {"command": "make nuke"}}
    event = {"hook_event_name": "PreToolUse", "cwd": str(repo.root / API), **call}
    assert '"permissionDecision": "deny"' in output_for(event)


def test_a_refusal_in_one_store_reseals_nothing_in_another(top, api, cap):
    web = Repo(top.root / "svc/web").add_shop()
    broken = web.remember(CLAIM, TOTAL)
    api.edit(CART, ", 2)", ", 3)")
    web.delete(CART)

    assert top.run("verify", cap.id, broken.id, "--reseal").returncode == 1
    assert api.check(cap).edited


def test_list_takes_a_path_from_where_the_user_stands(top, api, cap):
    rule = api.remember("Money is never a float", kind="rule", applies_to=["/shop/"])
    listed = top.json("list", f"{API}/{CART}")["memories"]
    assert {each["id"] for each in listed} == {cap.id, rule.id}
    assert top.json("list", CART)["memories"] == []


def test_an_agent_can_be_set_up_above_the_stores(top, cap):
    assert top.run("setup", "claude").returncode == 0
    assert "killick" in json.loads(top.read(".mcp.json"))["mcpServers"]
