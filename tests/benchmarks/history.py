"""How many doubts real commits raise, and how much there is to read to settle them."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import fetch
from score import Rate

from killick import Project, Verdict
from killick.base.tokens import tokens
from killick.code.source import Source
from killick.code.text import Text
from killick.render import cards

CASES = Path(__file__).parent / "cases" / "history.toml"


@dataclass(frozen=True)
class Doubt:
    """A memory that a commit left in need of a look."""

    anchor: str
    is_stale: bool
    is_own: bool
    """A seal of the declaration alone would have raised it too."""
    changes: list[str]
    card: str
    """As it is when read alone."""


@dataclass(frozen=True)
class Commit:
    repository: str
    id: str
    doubts: list[Doubt]
    deck: str
    """All of its cards, which share their diffs."""
    retired: int


def git(folder: Path, *arguments: str | Path) -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"git {arguments[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


def clone_of(repository: str, clones: Path) -> Path:
    clone = clones.resolve() / repository.partition("/")[2]
    if not clone.exists():
        clones.mkdir(parents=True, exist_ok=True)
        git(clones, "clone", "--bare", f"https://github.com/{repository}.git", clone)
    return clone


def remember(project: Project, claims: dict[str, str]) -> list[Verdict]:
    notes = ({"claim": claim, "anchors": [f"symbol:{place}"]} for place, claim in claims.items())
    saved = project.remember_many(notes)
    if refusals := [str(each) for each in saved if not isinstance(each, Verdict)]:
        raise SystemExit("\n".join(["claims were refused:", *refusals]))
    return saved


def own_shape(root: Path, verdict: Verdict) -> str | None:
    """The fingerprint of the anchored declaration without its reach. None if it is gone."""
    anchor = verdict.anchors[0]
    if anchor.path is None or not (root / anchor.path).is_file():
        return None
    source = Source(anchor.path, Text.decode((root / anchor.path).read_bytes()))
    symbol = source.symbols.get(anchor.symbol or "")
    return symbol.shape if symbol else None


def blames_itself(verdict: Verdict) -> bool:
    """Not so for a change of types alone, which alters the shape but raises no doubt."""
    own = f"{verdict.anchors[0].path}::{verdict.anchors[0].symbol}."
    return any(f"{each.path}::{each.symbol}.".startswith(own) for each in verdict.changes)


def doubts_in(project: Project, verdicts: list[Verdict], own: set[str]) -> Iterator[Doubt]:
    with project.snapshot() as snapshot:
        for verdict in verdicts:
            is_sharing = verdict.card and any(each.shared for each in verdict.card.sections)
            (alone,) = snapshot.cards([verdict]) if is_sharing else [verdict]
            changes = [f"{each.path}::{each.symbol}" for each in verdict.changes]
            spec, card = verdict.anchors[0].spec, cards.card(alone) if alone.card else ""
            yield Doubt(spec, verdict.is_broken, verdict.id in own, changes, card)


def settle(project: Project, verdicts: list[Verdict]) -> int:
    """Returns how many were retired. A forced seal stands in for a stale claim's successor."""
    gone = [each for each in verdicts if each.reason_code in ("symbol-missing", "unparsed")]
    for each in gone:
        project.retract(each.id)
    project.reseal_many([each.id for each in verdicts if each not in gone], force=True)
    return len(gone)


def replay(
    repository: str, case: dict[str, Any], clone: Path, root: Path, with_cards: bool
) -> Iterator[Commit]:
    git(root, "clone", "--shared", "--no-checkout", clone, ".")
    git(root, "checkout", "--detach", case["start"])
    project = Project.init(root)
    sealed = {each.id: own_shape(root, each) for each in remember(project, case["claims"])}
    commits = git(root, "rev-list", "--first-parent", "--reverse", f"HEAD..{case['end']}")
    for commit in commits.split():
        git(root, "checkout", "--detach", commit)
        due = project.cards(limit=None if with_cards else 0)
        shapes = {each.id: own_shape(root, each) for each in due}
        doubted = [each for each in due if each.is_doubted or each.is_broken]
        own = {v.id for v in doubted if shapes[v.id] != sealed[v.id] and blames_itself(v)}
        doubts = list(doubts_in(project, doubted, own))
        deck = cards.deck(doubted, room=sys.maxsize) if with_cards else ""
        yield Commit(repository, commit, doubts, deck, settle(project, due) if due else 0)
        sealed |= shapes


def spread(texts: list[str]) -> str:
    sizes = sorted(tokens(each) for each in texts if each)
    if not sizes:
        return "-"
    return f"median {statistics.median(sizes):.0f}, p90 {sizes[len(sizes) * 9 // 10]}"


def figures(commits: list[Commit]) -> dict[str, object]:
    doubts = [doubt for commit in commits for doubt in commit.doubts]
    own, total = sum(each.is_own for each in doubts), len(commits)
    return {
        "doubts": f"{len(doubts) / total:.2f} {len(doubts)}/{total}",
        "quiet": Rate(sum(not each.doubts for each in commits), total),
        "doubts-own": f"{own / total:.2f} {own}/{total}",
        "quiet-own": Rate(sum(not any(d.is_own for d in each.doubts) for each in commits), total),
        "ratio": f"{len(doubts) / own:.2f}" if own else "-",
        "most": max(len(each.doubts) for each in commits),
        "stale": sum(each.is_stale for each in doubts),
        "retired": sum(each.retired for each in commits),
        "card-tokens": spread([each.card for each in doubts]),
        "commit-tokens": spread([each.deck for each in commits]),
    }


def report(title: str, commits: list[Commit]) -> None:
    lines = (f"  {name:14} {figure}" for name, figure in figures(commits).items())
    print(title, *lines, sep="\n", flush=True)


def main() -> None:
    cases = tomllib.loads(CASES.read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--clones", type=Path, metavar="DIR", help="holds crush, hono and llm")
    parser.add_argument("--only", choices=cases)
    parser.add_argument("--dump", type=Path, default=os.devnull, help="write all cards here")
    parser.add_argument("--no-cards", action="store_true", help="only count, which is faster")
    options = parser.parse_args()
    clones, commits = options.clones or fetch.cache_root() / "clones", list[Commit]()
    with options.dump.open("w", encoding="utf-8") as dump:
        for repository in [options.only] if options.only else cases:
            case, clone = cases[repository], clone_of(repository, clones)
            with tempfile.TemporaryDirectory(prefix="killick-bench-") as folder:
                os.environ["KILLICK_HOME"] = str(Path(folder, "home"))
                (root := Path(folder, "project")).mkdir()
                for commit in replay(repository, case, clone, root, not options.no_cards):
                    print(json.dumps(asdict(commit)), file=dump, flush=True)
                    commits.append(commit)
            report(repository, [each for each in commits if each.repository == repository])
    if not options.only:
        report("all", commits)


if __name__ == "__main__":
    main()
