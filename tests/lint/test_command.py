"""`killick lint`, as a person or a CI job runs it."""

import codecs
import json

import pytest
from tests.support.repo import Repo

from killick.render import ci

NOTES = "# Notes\n\nRates are in `shop/tax.py`. Branch from `origin/main`.\n"


@pytest.fixture
def renamed(noted):
    repo = noted(NOTES)
    repo.move("shop/tax.py", "shop/vat.py")
    repo.commit()
    return repo


def test_a_dead_reference_fails_the_run_and_changes_nothing(renamed):
    before, head = renamed.snapshot(), renamed.git("rev-parse", "HEAD")[:7]
    result = renamed.run("lint", cwd="shop")
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        f"AGENTS.md:3: dead: `shop/tax.py` was renamed to `shop/vat.py` in {head}",
        "1 dead reference in 1 file; --fix mends 1",
    ]
    assert renamed.snapshot() == before


def test_unresolved_references_are_shown_only_on_request(renamed):
    [dead] = renamed.json("lint")["findings"]
    assert (dead["path"], dead["line"], dead["suggestion"]) == ("AGENTS.md", 3, "shop/vat.py")
    shown = renamed.json("lint", "--unresolved")["findings"]
    assert [(each["reference"], each["level"]) for each in shown] == [
        ("shop/tax.py", "dead"),
        ("origin/main", "unresolved"),
    ]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "cp1252"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_fix_keeps_the_encoding_and_each_line_end(renamed, mark, encoding):
    notes = "Café: `shop/tax.py` or `tax.py`\r\n\r\nÜber\r[it](shop/tax.py#L1)\nend"
    renamed.write("AGENTS.md", mark + notes.encode(encoding))
    assert renamed.run("lint", "--fix").returncode == 0
    fixed = mark + notes.replace("tax", "vat").encode(encoding)
    assert (renamed.root / "AGENTS.md").read_bytes() == fixed


def test_fix_keeps_a_stray_byte_in_utf_8(renamed):
    notes = "→ Café".encode() + b" \xe9\x81 `shop/tax.py`\n"
    renamed.write("AGENTS.md", notes)
    assert renamed.run("lint", "--fix").returncode == 0
    assert (renamed.root / "AGENTS.md").read_bytes() == notes.replace(b"tax", b"vat")


def test_fix_leaves_a_guess_alone(noted):
    repo = noted("Read [the rates](rules/tax.py).")
    [finding] = repo.json("lint", "--fix")["findings"]
    assert finding["suggestion"] == "shop/tax.py"
    assert repo.read("AGENTS.md") == "Read [the rates](rules/tax.py)."


def test_a_shallow_clone_says_what_it_cannot_know(renamed, tmp_path):
    renamed.git("clone", "--quiet", "--depth=1", renamed.root.as_uri(), str(tmp_path / "clone"))
    result = Repo(tmp_path / "clone").run("lint")
    assert result.returncode == 0
    assert "this clone is shallow, so 2 unresolved references may be dead" in result.stderr


def test_so_does_a_project_without_git(repo):
    repo.write("AGENTS.md", NOTES)
    result = repo.run("lint", "--unresolved")
    assert result.returncode == 0
    assert "`shop/tax.py` was not found in the project, and there is no git" in result.stdout


def test_any_markdown_can_be_named(renamed):
    renamed.write("docs/guide.md", "See `shop/tax.py`.")
    [finding] = renamed.json("lint", "guide.md", cwd="docs")["findings"]
    assert finding["path"] == "docs/guide.md"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent.md", "does not exist"), ("logo.png", "is binary"), ("..", "is outside")],
)
def test_a_wrong_file_gets_one_sentence(repo, name, cause):
    repo.write("logo.png", b"\x89PNG\0")
    result = repo.run("lint", name)
    assert result.returncode == 1
    assert result.stderr.startswith(f"killick: {name} {cause}")


def test_ci_formats_count_paths_from_the_top_of_the_repository(repo):
    repo.write("web/AGENTS.md", "Start in `src/main.ts`.")
    repo.write("web/src/main.ts", "export {};")
    repo.commit()
    repo.delete("web/src/main.ts")
    assert repo.run("lint", "--dir", "web", "--format", "github").stdout == (
        "::error file=web/AGENTS.md,line=1,title=killick dead-reference::"
        "`src/main.ts` was removed since the last commit\n"
    )
    log = json.loads(repo.run("lint", "--dir", "web", "--format", "sarif").stdout)
    [result] = log["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "web/AGENTS.md"


def test_text_stays_text_in_a_ci_log():
    odd = ci.Annotation("a,b: c.md", 2, "moved", "note", "100%\n::warning::\x1b[31m {0} [x](1)")
    assert ci.github([odd]) == (
        "::notice file=a%2Cb%3A c.md,line=2,title=killick moved::"
        "100%25 ::warning::\\x1b[31m {0} [x](1)"
    )
    [result] = json.loads(ci.sarif([odd]))["runs"][0]["results"]
    assert result["message"]["text"].endswith("{{0}} \\[x\\](1)")


def test_a_link_that_is_its_own_label_is_told_once_and_mended_twice(noted):
    repo = noted("See [shop/tax.py](shop/tax.py).")
    repo.move("shop/tax.py", "shop/vat.py")
    repo.commit()
    assert len(repo.json("lint")["findings"]) == len(repo.json("lint", "--fix")["fixed"]) == 1
    assert repo.read("AGENTS.md").strip() == "See [shop/vat.py](shop/vat.py)."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (NOTES.encode() + b"\0", "holds a NUL byte"),
        (NOTES.encode("utf-16-le"), "save it as UTF-8"),
        (b"x" * (4 * 2**20 + 1), "is larger than 4 MiB"),
        (b"x" * (32 * 2**20 + 1), "is larger than 32 MiB"),
    ],
    ids=["nul", "wide", "large", "huge"],
)
def test_a_file_that_was_not_read_is_named_and_fails_the_run(repo, content, cause):
    repo.write("AGENTS.md", content)
    result = repo.run("lint")
    assert (result.returncode, result.stdout) == (1, "1 file could not be read\n")
    assert result.stderr.startswith("killick: not checked: AGENTS.md ")
    assert cause in result.stderr


def test_the_other_files_are_checked_and_ci_sees_the_unread_one(renamed):
    renamed.write("web/CLAUDE.md", b"\0")
    [run] = json.loads(renamed.run("lint", "--format", "sarif").stdout)["runs"]
    assert [each["ruleId"] for each in run["results"]] == ["unread-file", "dead-reference"]


def test_a_link_to_notes_elsewhere_is_named_but_no_fault(repo, tmp_path):
    (tmp_path / "mine.md").write_text("Be brief.")
    repo.write("AGENTS.md", "Be kind.")
    (repo.root / "CLAUDE.local.md").symlink_to(tmp_path / "mine.md")
    result = repo.run("lint")
    assert (result.returncode, result.stdout) == (0, "no dead references in 1 file\n")
    assert "CLAUDE.local.md leads out of the project" in result.stderr
