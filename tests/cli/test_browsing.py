"""Listing memories, editing one, and asking how the project stands."""

import re
import sys

import pytest
from tests.support.repo import CART, CLAIM, TOTAL

from killick import KillickError
from killick.engine import saving
from killick.live import drafts
from killick.memory.record import Memory


def listed(shop, *flags, **options):
    return [each["claim"] for each in shop.json("list", *flags, **options)["memories"]]


def test_memories_are_listed_by_path_state_kind_tag_and_author(shop):
    shop.commit()
    shop.remember(CLAIM, TOTAL, tags=["Pricing"])
    rule = shop.remember("Use `a | b` and no <b>floats</b>", kind="rule", applies_to=["*.sql"])
    shop.project.retract(shop.remember("Coupons never expire").id)
    shop.edit(CART, ", 2)", ", 3)")
    assert set(listed(shop)) == set(listed(shop, "--author", "test")) == {CLAIM, rule.claim}
    for flags in (["shop"], ["*.py"], ["--state", "edited"], ["--tag", "pricing"]):
        assert listed(shop, *flags) == [CLAIM]
    assert listed(shop, "cart.py", cwd="shop") == [CLAIM]
    assert listed(shop, "db/new.sql") == listed(shop, "--kind", "rule") == [rule.claim]
    assert listed(shop, "--state", "retracted") == ["Coupons never expire"]
    assert shop.run("list", "--author", "nobody").stdout == "no memory fits\n"
    assert f"edited  fact  {CART}:15-19  {CLAIM}" in shop.run("list", "shop").stdout
    row = shop.run("list", "--kind", "rule", "--format", "markdown").stdout.splitlines()[2]
    assert row.endswith("| Use `a \\| b` and no &lt;b>floats&lt;/b> |")


@pytest.fixture
def edit(shop, cap, tmp_path, monkeypatch):
    """Runs `killick edit` with an editor that replaces some text, and saves as Notepad does."""

    def run(old, new):
        (script := tmp_path / "my editor.py").write_text(
            "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
            f"text = file.read_text('utf-8-sig').replace({old!r}, {new!r})\n"
            "file.write_text(text, 'utf-8-sig', newline='\\r\\n')\n"
        )
        monkeypatch.delenv("VISUAL", raising=False)
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
        return shop.run("edit", cap.id)

    return run


def test_new_words_supersede_and_a_refusal_loses_nothing(shop, cap, edit):
    refused = edit('percent"', 'percent of a price"\nvoice: inferred')
    assert (refused.returncode, "your text is kept" in refused.stderr) == (1, True)
    assert shop.check(cap).is_verified
    assert edit("voice: inferred", "").returncode == 0
    (successor,) = shop.project.verify().memories
    assert successor.claim == f"{CLAIM} of a price"
    assert (successor.is_verified, successor.memory.supersedes) == (True, (cap.id,))


def test_a_kept_draft_does_not_undo_what_came_after_it(shop, cap, edit):
    edit("anchors:", "tgas: x\nanchors:")
    shop.edit(cap.memory.file, "anchors:", "tags: pricing\nanchors:")

    again = edit("anchors:", "ttl: 9d\nanchors:")

    assert "earlier version" in again.stderr
    assert shop.check(cap).memory.tags == ("pricing",)


def test_a_change_made_while_the_editor_is_open_is_not_undone(shop, cap, monkeypatch):
    shop.write(
        "editor.py",
        f"""
        import pathlib, sys
        for name, line in ((sys.argv[1], "ttl: 9d"), ({cap.memory.file!r}, "tags: pricing")):
            file = pathlib.Path(name)
            file.write_text(file.read_text().replace("anchors:", line + "\\nanchors:"))
        """,
    )
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" editor.py')

    assert "has changed meanwhile" in shop.run("edit", cap.id).stderr
    assert shop.check(cap).memory.tags == ("pricing",)


def test_a_memory_superseded_while_the_editor_is_open_leads_to_its_successor(
    shop, cap, monkeypatch
):
    shop.write(
        "editor.py",
        f"""
        import pathlib, sys
        from killick import Project
        file = pathlib.Path(sys.argv[1])
        file.write_text(file.read_text().replace("anchors:", "tags: pricing\\nanchors:"))
        between = Project().supersede({cap.id!r}, "Discounts have a cap")
        Project().supersede(between.id, "Discounts are capped")
        """,
    )
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" editor.py')

    during, afterwards = (shop.run("edit", cap.id).stderr for _ in range(2))

    (heir,) = shop.project.browse()
    assert "your text is kept" in during
    assert all(f"run `killick edit {heir.id}`" in each for each in (during, afterwards))
    assert "its successor is" in shop.run("verify", cap.id, "--reseal").stderr


def test_list_finds_a_rule_by_its_folder_and_personal_memories_on_request(shop, cap):
    rule = shop.remember("Money is never a float", kind="rule", applies_to=["shop/*.py"])
    own = shop.remember("I like short answers", personal=True)

    def listed(*arguments):
        return {each["id"] for each in shop.json("list", *arguments)["memories"]}

    assert listed("shop/") == {cap.id, rule.id}
    assert listed("--state", "ok") == {cap.id}
    assert listed("--personal") == {own.id}


def test_list_finds_a_ban_by_its_glob_and_a_rule_by_the_folder_of_its_store(shop):
    shop.write("svc/api/app.py", "PORT = 1\n")
    ban = shop.remember("The domain never prints", r"absent:shop/**/*.py::print\(").claim
    shop.run("init", "svc/api")
    rule = "Money is never a float"
    shop.run("remember", rule, "--kind", "rule", "--applies-to", "svc/api/")
    shop.commit()
    for path in ("shop", CART, "shop/new.py", "shop/c*"):
        assert listed(shop, path) == [ban]
    for path in ("svc", "svc/api", "svc/api/app.py", "svc/**/*.py"):
        assert listed(shop, path) == [rule]
    assert listed(shop, "shop/notes.md") == listed(shop, "svc/web") == []


def test_list_takes_a_glob_from_where_the_user_stands(shop, cap):
    shop.write("src/api/a.py", "PORT = 1\n")
    port = shop.remember("The API has one port", "exists:src/api/a.py").claim
    for path in ("api/*.py", "./api/*.py", "*/a.py", "*.py", "{api,web}/*.py", "src/api/*.py"):
        assert listed(shop, path, cwd="src") == [port]
    assert listed(shop, "../shop/*.py", cwd="src") == [CLAIM]
    shop.delete("src/api/a.py")
    assert listed(shop, "api/a.py", cwd="src") == [port]


@pytest.mark.parametrize("folder", ["", "svc/"])
def test_list_names_a_file_that_it_cannot_read(shop, cap, folder):
    shop.run("init", "svc")
    file = f"{folder}.killick/memories/77aa00.md"
    shop.write(file, "---\nkind: rule\n---\n")

    result = shop.run("list")

    assert (result.returncode, CLAIM in result.stdout) == (1, True)
    assert result.stderr == f"killick: {file}:1: there is no claim\n"
    assert shop.json("list", "--kind", "rule")["problems"][0]["path"] == file
    assert shop.run("list", "--personal").returncode == 0


def test_a_tag_changes_it_in_place_and_vouches_for_nothing(shop, cap, edit):
    shop.edit(CART, ", 2)", ", 3)")
    assert edit("nothing", "at all").stdout == f"{cap.id} is unchanged\n"
    edit("anchors:", "tags: pricing\nanchors:")
    assert (shop.check(cap).memory.tags, shop.check(cap).edited) == (("pricing",), True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("locked: true", "`locked` cannot be set"),
        ("tgas: x", "`tgas`"),
        ("kind: [", "invalid YAML"),
    ],
)
def test_what_cannot_be_taken_is_named(edit, line, cause):
    assert cause in edit("anchors:", f"{line}\nanchors:").stderr


def test_killick_alone_gives_the_one_next_step(repo):
    def step():
        result = repo.run()
        assert result.returncode == 0
        return result.stdout.splitlines()[1]

    assert "killick init" in step()
    assert repo.add_shop().project
    assert "killick onboard" in step()
    repo.remember(CLAIM, TOTAL)
    assert "killick setup" in step()
    repo.run("setup", "claude")
    assert "nothing needs a look" in step()
    repo.edit(CART, ", 2)", ", 3)")
    assert "killick review" in step()


def test_a_graph_is_compared_with_an_earlier_export(shop):
    links = {"subject": "Checkout", "subject_kind": "feature", "aliases": ["till"]}
    old = shop.remember("Checkout has the basket", links=["has:Basket"], **links)
    shop.write("before.json", shop.run("graph", "--json").stdout.encode("utf-16"))
    shop.project.retract(old.id)
    shop.remember("Paying needs a card", subject="checkout", links=["has:Card"], aliases=["till"])
    assert shop.json("graph", "--compare", "before.json") == {
        "subjects": {"had": 2, "kept": 1, "lost": ["Basket"], "gained": ["Card"]},
        "links": {
            "had": 1,
            "kept": 0,
            "lost": ["Checkout → has → Basket"],
            "gained": ["checkout → has → Card"],
        },
        "aliases": {"had": 1, "kept": 1, "lost": [], "gained": []},
        "kinds": {"had": 1, "kept": 0, "lost": ["Checkout: feature"], "gained": []},
    }
    assert (
        "subjects: 1 of 2 kept\n  lost: Basket"
        in shop.run("graph", "--compare", "before.json").stdout
    )
    shop.write("other.json", "[]")
    assert "is not what" in shop.run("graph", "--compare", "other.json").stderr


def test_a_role_is_what_the_text_says_and_vouches_for_nothing(shop, cap, edit):
    shop.edit(CART, ", 2)", ", 3)")
    edit("anchors:", "kind: rule\napplies_to: shop/\nanchors:")
    assert (shop.check(cap).memory.applies_to, shop.check(cap).edited) == (("shop/",), True)
    assert "# New words vouch for the code as it is now" in shop.project.draft(cap.id)
    successor = shop.project.revise(cap.id, f"---\nclaim: It is capped\nanchor: {TOTAL}\n---\n")
    assert (successor.memory.kind, successor.memory.applies_to) == ("fact", ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("till", "counter"),
        ("feature", "page"),
        ("Checkout", "Paying"),
        ("has:Basket", "has:Card"),
        ("never takes", "never  takes"),
        ("anchors:", "key: cap\nvalue: 30\nanchors:"),
        ("anchors:", 'anchors:\n  - "exists:shop"'),
    ],
)
def test_no_edit_that_keeps_the_claim_settles_a_doubt(shop, old, new):
    about = {"subject": "Checkout", "subject_kind": "feature", "aliases": ["till"]}
    memory = shop.remember(CLAIM, TOTAL, links=["has:Basket"], **about)
    shop.commit()
    shop.edit(CART, ", 2)", ", 3)")
    draft = shop.project.draft(memory.id)
    assert old in draft

    revised = shop.project.revise(memory.id, draft.replace(old, new))

    assert (revised.condition, bool(revised.card)) == ("edited", True)
    assert ", 3)" in shop.run("verify", "--since", "HEAD", "--format", "markdown").stdout
    assert shop.project.reseal(revised.id).is_verified


def test_the_same_words_settle_nothing_by_any_other_way(shop):
    keyed = {"subject": "cart", "key": "cap", "value": 30}
    memory = shop.remember(CLAIM, TOTAL, **keyed)
    shop.edit(CART, ", 2)", ", 3)")
    memory = shop.project.supersede(memory.id, CLAIM)
    assert memory.edited
    memory = shop.remember(CLAIM, supersedes=[memory.id], tags=["pricing"])
    assert memory.edited
    memory = shop.remember(CLAIM, TOTAL, kind="decision", **keyed)
    assert (memory.edited, memory.is_witnessed) == (True, False)
    assert shop.project.supersede(memory.id, f"{CLAIM} of a price").is_verified


def without(draft, *keys):
    return re.sub(rf"(?m)^(?:{'|'.join(keys)}):.*\n(?:  - .*\n)*", "", draft)


@pytest.mark.parametrize("words", ["Discounts", "All discounts"])
@pytest.mark.parametrize(
    "keys",
    [
        *("tags", "anchors", "aliases", "links", "subject_kind", "ttl", "confidence", "value"),
        *("key value", "subject subject_kind aliases links key value"),
        *("voice falsifier", "kind", "triggers", "applies_to", "group"),
    ],
)
def test_what_is_deleted_from_a_draft_is_gone_and_the_rest_stays(shop, keys, words):
    given = {"tags": ["pricing"], "aliases": ["till"], "links": ["has:Basket"], "ttl": "9d"}
    given |= {"subject": "Checkout", "subject_kind": "feature", "key": "cap", "value": 30}
    given |= {"voice": "inferred", "falsifier": "a bigger one", "confidence": 0.5, "kind": "rule"}
    given |= {"triggers": ["coupon"], "applies_to": ["shop/"], "group": "money"}
    old = shop.remember("Discounts stop at 30 percent", TOTAL, **given).memory

    draft = without(shop.project.draft(old.id), *keys.split()).replace("Discounts", words)
    new = shop.project.revise(old.id, draft).memory

    for key in (*given, "anchors"):
        assert getattr(new, key) == getattr(Memory("", "") if key in keys.split() else old, key)


def test_an_alias_cannot_outlive_its_deleted_subject(shop):
    old = shop.remember("Paying starts from a basket", subject="Checkout", aliases=["till"])
    with pytest.raises(KillickError, match="needs a subject"):
        shop.project.revise(old.id, without(shop.project.draft(old.id), "subject"))


def test_the_editors_draft_drops_what_was_deleted_and_keeps_what_it_never_showed(shop):
    about = {"subject": "Checkout", "tags": ["pricing"], "kind": "decision"}
    old = shop.remember("Discounts stop at 30 percent", TOTAL, **about)
    draft = without(
        drafts.start_successor(shop.root, old).read_text(), "subject", "tags", "anchors"
    )

    with shop.project.snapshot() as snapshot:
        (saved,) = saving.save(snapshot, [drafts.note_of(draft)])

    new = saved.memory
    assert (new.subject, new.tags, new.anchors, new.kind) == ("", (), (), "decision")
