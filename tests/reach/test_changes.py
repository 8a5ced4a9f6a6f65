"""A doubted memory says what changed, with the diff, wherever it is shown."""

import shutil

from tests.support.repo import Repo
from tests.support.stories import changed, tell

from killick.evidence.reach.walk import MOST_DEPENDENCIES

CLAIM, TOTAL = "Invoices go to the nearest cent", "symbol:invoice.py::total"
DIFF = """\
--- a/cents.py
+++ b/cents.py
@@ -3,2 +3,2 @@
 def to_cents(x):
-    return round(x * 100)
+    return math.floor(x * 100)"""


def floor(repo):
    repo.edit("cents.py", "round(", "math.floor(")


def changes(repo, memory):
    return repo.json("get", memory.id)["changes"]


def test_get_names_the_helper_and_gives_its_diff(invoices, rounding):
    assert changes(invoices, rounding) == []
    floor(invoices)
    assert changes(invoices, rounding) == [
        {"path": "cents.py", "symbol": "to_cents", "diff": DIFF, "complete": True}
    ]
    shown = invoices.run("get", rounding.id).stdout
    assert f"[edited] {CLAIM} (invoice.py:3-4) — changed: to_cents (cents.py:3)" in shown
    assert "to_cents in cents.py, which total uses, was edited since it was sealed" in shown
    assert "  | +    return math.floor(x * 100)" in shown


def test_an_agent_is_told_the_same(invoices, rounding, start_agent):
    floor(invoices)
    agent = start_agent()
    assert "changed: to_cents (cents.py:3)" in agent.call("recall", query="invoices cent")
    assert "| +    return math.floor(x * 100)" in agent.call("get", id=rounding.id)


def test_verify_lists_the_change_and_ci_marks_the_helper(invoices, rounding):
    floor(invoices)
    (memory,) = invoices.json("verify")["memories"]
    assert memory["changes"] == [{"path": "cents.py", "symbol": "to_cents"}]
    result = invoices.run("verify", "--since", "HEAD", "--strict", "--format", "github")
    assert (result.returncode, result.stdout.split(",title")[0]) == (
        1,
        "::error file=cents.py,line=3",
    )


def test_a_change_that_the_base_had_already_is_no_news(invoices, rounding):
    floor(invoices)
    invoices.commit()
    invoices.edit("cents.py", "other(): ...", "other(): return 1")
    assert invoices.project.verify(since="HEAD").memories == ()
    invoices.edit("money.py", "/ 100", "/ 10")
    assert len(invoices.project.verify(since="HEAD").memories) == 1


def test_code_that_was_never_committed_has_a_diff(invoices):
    memory = invoices.remember(CLAIM, TOTAL)
    floor(invoices)
    assert changes(invoices, memory)[0]["diff"] == DIFF


def test_without_git_or_the_cache_it_gives_the_present_text(invoices, home):
    memory = invoices.remember(CLAIM, TOTAL)
    floor(invoices)
    shutil.rmtree(home / "cache")
    (change,) = changes(invoices, memory)
    assert (change["diff"], change["complete"]) == (
        "def to_cents(x):\n    return math.floor(x * 100)",
        False,
    )


def test_the_diff_outlasts_a_squash_and_the_cache(invoices, home):
    invoices.write("cents.py", "")
    invoices.commit()
    invoices.write("cents.py", "import math\n\ndef to_cents(x):\n    return round(x * 100)\n")
    memory = invoices.remember(CLAIM, TOTAL)
    invoices.commit()
    invoices.write("cents.py", invoices.read("cents.py") + "\nUNRELATED = 1\n")
    invoices.git("commit", "--all", "--amend", "--no-edit")
    invoices.git("reflog", "expire", "--expire=now", "--all")
    invoices.git("gc", "--prune=now", "--quiet")
    shutil.rmtree(home / "cache")
    floor(invoices)
    invoices.commit()
    assert changes(invoices, memory)[0]["diff"] == DIFF


def test_a_shallow_clone_still_names_the_declaration(invoices, rounding, tmp_path):
    floor(invoices)
    invoices.commit()
    invoices.git("clone", "--quiet", "--depth=1", invoices.root.as_uri(), str(tmp_path / "clone"))
    (change,) = changes(Repo(tmp_path / "clone"), rounding)
    assert (change["symbol"], change["complete"]) == ("to_cents", False)


def test_the_likeliest_cause_comes_first(repo):
    story = """
    ── a.py
    def log(): return ⟦1→2⟧
    def rounded(x): return ⟦ceil→floor⟧(x)
    def middle(x): return rounded(x)
    def run(x): return log(), middle(x)
    """
    verdict = tell(repo, story, "Amounts are rounded upward")
    assert changed(verdict) == ["a.py::rounded", "a.py::log"]


def test_get_says_when_the_reach_was_cut(repo):
    steps = range(MOST_DEPENDENCIES + 1)
    repo.write("a.py", "".join(f"def f{n}(): return f{n + 1}()\n" for n in (*steps, len(steps))))
    whole, cut = (repo.remember(f"`f{n}` is pure", f"symbol:a.py::f{n}") for n in (1, 0))
    assert "reach was cut" in repo.run("get", cut.id).stdout
    assert [repo.json("get", m.id)["anchors"][0]["reach_cut"] for m in (whole, cut)] == [
        False,
        True,
    ]


def test_a_new_override_is_named_without_the_old_ones_beyond_the_cut(repo):
    job = "class Job{}(Job):\n    def run(self): return 0\n"
    repo.write("a.py", "class Job:\n    def start(self): self.run()\n    def run(self): pass\n")
    repo.write("b.py", "from a import Job\n" + "".join(map(job.format, range(80))))
    memory = repo.remember("Starting a job never raises", "symbol:a.py::Job.start")
    repo.write("c.py", "from a import Job\nclass Late(Job):\n    def run(self): raise OSError\n")
    assert changed(repo.check(memory)) == ["c.py::Late.run"]


def test_a_new_method_is_named_without_the_fields_that_were_there(repo):
    repo.write("a.py", "class Box:\n    colour = 'red'\n    def show(self): pass\n")
    memory = repo.remember("A box is never changed in place", "symbol:a.py::Box")
    repo.edit("a.py", "    def show", "    def empty(self): clear(self)\n    def show")
    assert changed(repo.check(memory)) == ["a.py::Box.empty"]


def test_the_editor_hints_on_the_helper_that_is_being_typed_in(invoices, rounding, start_editor):
    editor = start_editor()
    editor.open("cents.py")
    editor.replace("cents.py", "round(", "math.floor(")
    (hint,) = editor.expect("cents.py", "edited")
    assert hint["message"] == f"total rests on to_cents; is this still true? {CLAIM}"
    assert hint["range"] == editor.range_of("cents.py", "to_cents")
    card = editor.hover("cents.py", "to_cents")
    assert CLAIM in card
    assert "-    return round(x * 100)\n+    return math.floor(x * 100)" in card
    editor.choose("cents.py", "math.floor", "Still true")
    editor.expect("cents.py")
    editor.replace("cents.py", "math.floor(", "math.ceil(")
    editor.expect("cents.py", "edited")


def test_the_editor_notices_an_override_in_a_file_that_nothing_read(repo, start_editor):
    repo.write("job.py", "class Job:\n    def run(self): self.step()\n    def step(self): ...\n")
    repo.write("other.py", "x = 1\n")
    repo.remember("`run` does one step", "symbol:job.py::Job.run")
    editor = start_editor()
    editor.open("other.py")
    editor.replace(
        "other.py", "x = 1", "import job\nclass Twice(job.Job):\n    def step(self): ..."
    )
    editor.expect("other.py", "edited")
