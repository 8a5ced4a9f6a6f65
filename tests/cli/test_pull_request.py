"""`verify --since REF --format markdown`: what a reviewer is told of a change."""

import re
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from tests.support.repo import CART, CLAIM, TOTAL

from killick.render import pull_request

CAP, RAISED = "min(discount, 30)", "min(discount, 50)"
ROUNDING, FINER = "/ 100, 2)", "/ 100, 3)"
FRIDAY = "Never deploy on a Friday"
HARD = {"triggers": ["deploy", "release"], "enforce": "hard"}


def summary(repo, strict=False):
    return pull_request.summary(repo.project.verify(since="HEAD", strict=strict))


def parts(markdown):
    """Each title, with what stands below it."""
    return dict(each.split("\n", 1) for each in markdown.split("\n### ")[1:])


def account(repo):
    return repo.project.verify(since="HEAD").account


def test_a_branch_is_summed_up_in_words(shop, cap):
    shop.write("tax.py", "def tax(price):\n    return price * 19 + fee\n")
    shop.write("post.py", "def postage(weight):\n    return weight * 4\n")
    shop.remember("`tax` multiplies by 19", "symbol:tax.py::tax")
    shop.remember("`postage` multiplies by 4", "symbol:post.py::postage")
    day, host = shop.remember("Releases go out on Monday"), shop.remember("The docs are on a wiki")
    shop.commit()
    shop.git("switch", "--create", "feature")
    shop.edit(CART, CAP, RAISED)
    shop.edit("tax.py", "fee", "toll")
    shop.move("post.py", "mail.py")
    shop.project.supersede(day.id, "We release whenever main is green")
    shop.project.retract(host.id, reason="the wiki is closed")
    shop.remember("Prices are in euros")
    shop.commit()
    before = shop.snapshot()

    result = shop.run("verify", "--since", "main", "--format", "markdown")
    found = parts(result.stdout)
    assert list(found) == ["Broken", "Put in doubt", "Added", "Retired", "Moved"]
    assert f"**{CLAIM}** — was 30, now 50" in found["Broken"]
    assert "+    return price * 19 + toll" in found["Put in doubt"]
    assert "**Prices are in euros**" in found["Added"]
    assert "main is green" in found["Retired"]
    assert "retracted (the wiki is closed)" in found["Retired"]
    assert "mail.py" in found["Moved"]
    assert ".killick" not in result.stdout
    assert (result.returncode, "The check **fails**" in result.stdout) == (1, True)
    assert shop.snapshot() == before


def test_a_change_that_touches_no_memory_says_so(shop, cap):
    shop.commit()
    shop.write("README.md", "A shop\n")
    assert summary(shop).endswith("No memory is affected. The check passes.")


def test_before_the_first_commit_all_is_added(shop, cap):
    shop.git("init")
    assert CLAIM in parts(summary(shop))["Added"]


def test_a_careless_reseal_is_shown_with_who_vouched_for_which_diff(shop, cap, start_agent):
    shop.commit()
    shop.edit(CART, "return round(", "self.items.clear()\n        return round(")
    start_agent().call("verify", id=cap.id, reseal=True)
    assert shop.project.verify(since="HEAD", strict=True).is_sound

    (title, resealed), *others = parts(summary(shop)).items()
    assert (title, others) == ("Resealed", [])
    assert f"**{CLAIM}** — resealed by the agent test-agent for Test Author" in resealed
    assert re.search(r"\n  \+ +self\.items\.clear\(\)", resealed)
    (told,) = shop.json("verify", "--since", "HEAD")["account"]["resealed"]
    assert [each["source"] for each in told["by"]] == ["test-agent"]
    assert "self.items.clear()" in told["over"]["changes"][0]["diff"]


def test_every_reseal_of_a_branch_is_named_and_a_forced_one_says_what_it_overruled(shop, cap):
    shop.commit()
    shop.edit(CART, ROUNDING, FINER)
    shop.project.as_agent().reseal(cap.id, source="codex")
    shop.edit(CART, CAP, RAISED)
    shop.project.reseal(cap.id, force=True)

    assert (
        "resealed by the agent codex for Test Author and by Test Author; "
        "by force, though the code says otherwise: was 30, now 50"
    ) in summary(shop)


def test_an_edit_after_a_reseal_is_a_doubt_again(shop, cap):
    shop.commit()
    shop.edit(CART, ROUNDING, FINER)
    shop.project.reseal(cap.id)
    shop.edit(CART, FINER, "/ 100, 4)")

    found = parts(summary(shop))
    assert list(found) == ["Put in doubt", "Resealed"]
    assert "the code has changed again since" in found["Resealed"]


def test_a_reseal_over_a_long_diff_says_where_the_rest_is(shop, cap):
    shop.commit()
    steps = "".join(f"audit('step {n}', self.items, strict={n})\n        " for n in range(300))
    shop.edit(CART, "return round(", f"{steps}return round(")
    shop.project.reseal(cap.id)

    assert "not shown: more of Cart.total. `--json` has them" in summary(shop)
    assert account(shop).resealed[0].over.changes[0].diff.count("audit(") == 300


def test_a_recorded_move_is_nobodys_reseal(shop, cap):
    shop.commit()
    shop.move(CART, "shop/basket.py")
    assert shop.project.reseal_moves().resealed == (cap.id,)
    assert parts(summary(shop)) == {}


def test_memories_resealed_over_one_change_share_its_diff(shop, cap):
    other = shop.remember("`total` gives a rounded price", TOTAL)
    shop.commit()
    shop.edit(CART, ROUNDING, FINER)
    shop.project.reseal_many([cap.id, other.id])
    assert summary(shop).count(FINER) == 1


def test_a_chain_of_successors_is_told_from_its_start_to_its_end(shop, cap):
    shop.commit()
    latest = cap
    for old, new in (("30", "40"), ("40", "50")):
        shop.edit(CART, f"discount, {old}", f"discount, {new}")
        latest = shop.project.supersede(latest.id, CLAIM.replace("30", new))
    assert f"superseded by Test Author (was 30, now 50); now {latest.id}" in summary(shop)


def test_an_agent_that_supersedes_is_named(shop, cap):
    shop.commit()
    shop.edit(CART, CAP, RAISED)
    step = {"action": "supersede", "id": cap.id, "claim": CLAIM.replace("30", "50")}
    shop.project.as_agent().consolidate([step], source="bot")
    assert "superseded by the agent bot (was 30, now 50)" in summary(shop)


def test_a_claim_that_is_changed_by_hand_is_shown_in_both_wordings(shop, cap):
    shop.commit()
    shop.edit(cap.memory.file, "never takes off more than", "caps the discount at")
    assert re.search(
        f"{CLAIM}.* reworded; now .*caps the discount", parts(summary(shop))["Amended"]
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('enforce: "hard"\n', "", "weakened; no longer hard"),
        ('  - "deploy"\n', "", "weakened; no longer triggered by deploy"),
        ("triggers:", "ttl: 1m\ntriggers:", "weakened; now lasts only 1m"),
        ("triggers:", "voice: inferred\ntriggers:", "weakened; now an open question"),
        (f'anchors:\n  - "exists:{CART}"\n', "", f"no longer checked against exists:{CART}"),
        ("Never deploy", "Try not to deploy", "Try not to deploy on a Friday"),
        ('"active"', '"retracted"', "was retracted"),
        ("claim:", "<<<<<<< HEAD\nclaim:", "made unreadable"),
    ],
)
def test_strict_stops_a_rule_that_was_undone_by_hand(shop, old, new, words):
    rule = shop.remember(FRIDAY, f"exists:{CART}", **HARD)
    shop.commit()
    shop.edit(rule.memory.file, old, new)

    report = shop.project.verify(since="HEAD", strict=True)
    assert ([each.was.id for each in report.account.overruled], report.is_sound) == (
        [rule.id],
        False,
    )
    assert words in shop.run("verify", "--since", "HEAD").stdout
    assert FRIDAY in parts(summary(shop))["Rules and decisions retired or weakened"]


def test_a_deleted_decision_is_listed_in_every_format(shop):
    decision = shop.remember("We stay on Postgres", kind="decision")
    shop.commit()
    shop.delete(decision.memory.file)

    def verify(*options):
        return shop.run("verify", "--since", "HEAD", *options)

    words = f"the decision {decision.id} “We stay on Postgres” was deleted; nothing shows that a"
    assert (verify().returncode, verify("--strict").returncode) == (0, 1)
    assert words in verify().stdout
    assert re.match(
        f"::warning file={decision.memory.file}.*{words}", verify("--format=github").stdout
    )
    assert "**We stay on Postgres** — deleted" in verify("--format=markdown").stdout
    (told,) = shop.json("verify", "--since", "HEAD")["account"]["overruled"]
    assert (told["id"], told["fate"], told["lacks_a_person"]) == (decision.id, "deleted", True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["retract", "ID", "--reason", "we are on call"], "retracted by Test Author (we are on"),
        (["unlock", "ID"], "weakened by Test Author; no longer locked"),
        (["verify", "ID", "--ttl", "1d"], "weakened by Test Author; now lasts only 1d"),
        (["remember", "Deploy before noon", "--supersedes", "ID"], "superseded by Test Author"),
    ],
)
def test_what_a_person_undid_is_listed_under_their_name_and_passes(shop, command, words):
    rule = shop.project.lock(shop.remember(FRIDAY, **HARD).id)
    shop.commit()
    shop.run(*(rule.id if each == "ID" else each for each in command))

    markdown = summary(shop, strict=True)
    assert words in parts(markdown)["Rules and decisions retired or weakened"]
    assert "The check passes" in markdown


def test_a_person_who_mends_a_rules_words_by_hand_signs_them_with_a_reseal(shop):
    rule = shop.remember("Never delpoy on a Friday", **HARD)
    shop.commit()
    shop.edit(rule.memory.file, "delpoy", "deploy")
    shop.run("verify", rule.id, "--reseal")
    assert "reworded by Test Author" in summary(shop)
    assert shop.project.verify(since="HEAD", strict=True).is_sound


def test_a_successor_written_by_hand_shows_no_person(shop):
    rule = shop.remember(FRIDAY, **HARD)
    shop.commit()
    shop.write(".killick/memories/new.md", f"---\nclaim: Any day\nsupersedes: {rule.id}\n---\n")
    assert "no longer hard" in summary(shop)
    assert not shop.project.verify(since="HEAD", strict=True).is_sound


def test_an_earlier_record_does_not_cover_a_later_edit_by_hand(shop):
    rule = shop.remember(FRIDAY, **HARD)
    shop.project.set_ttl(rule.id, "1y")
    shop.commit()
    shop.edit(rule.memory.file, 'enforce: "hard"\n', "")
    assert not shop.project.verify(since="HEAD", strict=True).is_sound


def test_a_rule_that_was_made_stronger_or_is_an_agents_own_stops_nothing(shop):
    rule = shop.remember(FRIDAY, kind="rule")
    own = shop.project.as_agent().remember("Keep commits small", kind="rule", source="codex")
    shop.commit()
    shop.project.lock(rule.id)
    shop.project.as_agent().retract(own.id)

    report = shop.project.verify(since="HEAD", strict=True)
    assert ([each.was.id for each in report.account.overruled], report.is_sound) == ([own.id], True)


def test_a_decision_resealed_over_code_that_breaks_it_is_weakened(shop):
    decision = shop.remember(CLAIM, TOTAL, kind="decision")
    shop.commit()
    shop.edit(CART, CAP, RAISED)
    shop.project.reseal(decision.id, force=True)

    (weakened,) = account(shop).overruled
    assert weakened.losses == ("resealed over code that breaks it: was 30, now 50",)
    assert weakened.by == "Test Author"


def test_neither_purged_words_nor_ignored_files_are_quoted(shop):
    shop.write(".gitignore", "local.py\n")
    shop.write("local.py", "def limit():\n    return 5\n")
    local = shop.remember("There is a local limit", "symbol:local.py::limit")
    rule = shop.remember("Never mention Project Heron", kind="rule")
    shop.commit()
    shop.project.purge(rule.id, apply=True)
    shop.edit("local.py", "5", "5 + unlisted")
    shop.project.reseal(local.id)

    for output in ("--json", "--format=markdown"):
        said = shop.run("verify", "--since", "HEAD", output).stdout
        assert rule.id in said
        assert local.id in said
        assert not re.search("Heron|unlisted", said)


@pytest.mark.parametrize(
    "words",
    [
        "Ask @octocat or @acme/core, see #12, GH-7 and acme/shop#3 :tada:",
        "See [the docs](https://example.com), www.example.com or me@example.com",
        "<img src=x> <!-- hidden --> </details> &lt; ![a](b) <https://example.com>",
        "# A heading ``` ~~~ *bold* _slanted_ $x$ a|b [^1] ends in \\",
        "An odd ` tick, then @octocat",
    ],
)
def test_claims_names_and_code_stay_text(repo, words):
    repo.write("page.py", "def page():\n    return 1\n")
    old = repo.remember("The page is drawn by `page`", "symbol:page.py::page")
    repo.commit()
    repo.write("page.py", f'def page():\n    return r"""\n```\n````\n{words}\n"""\n')
    repo.project.as_agent().reseal(old.id, source=words)
    repo.remember(words, force=True)

    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(summary(repo))
    inline = [child for each in tokens for child in each.children or ()]
    prose = "".join(each.content for each in inline if each.type == "text")
    assert {each.type for each in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert [each.tag for each in tokens if each.type == "heading_open"] == ["h2", "h3", "h3"]
    assert not re.search(r"@\w|#\d|GH-\d|:\w+:", prose)
    assert prose.replace("\N{ZERO WIDTH SPACE}", "").count(words) == 2
    (fence,) = (each for each in tokens if each.type == "fence")
    assert f"+```\n+````\n+{words}\n" in fence.content


def test_a_huge_change_fits_a_comment_and_names_what_it_left_out(repo):
    lines = "".join(f"    step_{n} = compute('{'é' * 60}', {n})\n" for n in range(20))
    source = "".join(f"def job_{n}():\n{lines}" for n in range(60))
    repo.write("jobs.py", source)
    jobs = [{"claim": f"`job_{n}` works", "anchors": f"symbol:jobs.py::job_{n}"} for n in range(60)]
    doubted = repo.project.remember_many(jobs)
    rule = repo.remember(FRIDAY, **HARD)
    repo.commit()
    repo.write("jobs.py", source.replace("compute", "derive"))
    repo.delete(rule.memory.file)
    roomy = summary(repo)
    for n in range(300):
        repo.write(f".killick/memories/note{n}.md", f"---\nclaim: Note {n} {'é' * 200}\n---\n")
    crowded = summary(repo)

    for markdown in (roomy, crowded):
        assert 55_000 < len(markdown.encode()) <= 65_536
        assert FRIDAY in markdown
        assert all(each.claim in markdown for each in doubted)
        assert re.search(r"No room here for the diffs of \d+ more: `\w+`", markdown)
    added = parts(crowded)["Added"]
    left_out = int(re.search(r"No room here for (\d+) more: `note", added)[1])
    assert added.count("\n- ") + left_out == 300


def test_the_workflow_in_the_docs_writes_the_summary(shop, cap):
    docs = (Path(__file__).parents[2] / "docs/ci.md").read_text(encoding="utf-8")
    steps = yaml.safe_load(re.search(r"```yaml\n(.*?)```", docs, re.S)[1])["jobs"]["check"]["steps"]
    (command,) = (each["run"] for each in steps if "markdown" in each.get("run", ""))
    shop.commit()
    shop.edit(CART, CAP, RAISED)

    arguments = command.partition(" >")[0].replace('"origin/$GITHUB_BASE_REF"', "main").split()
    assert "was 30, now 50" in shop.run(*arguments[1:]).stdout
    assert shop.run("verify", "--format", "markdown").returncode == 2
