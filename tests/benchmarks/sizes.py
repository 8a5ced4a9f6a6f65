"""Whether recall's threshold holds in a small store and in a large one.

A small store is ten of the claims at a time. A large one adds real sentences about code: the
docstrings and comments of other packages, each anchored to its file.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import fetch
from score import Rate
from written import Row, read_rows

from killick import Project

OTHER_PACKAGES = {
    "django": "5.1",
    "sphinx": "8.1.3",
    "rich": "13.9.4",
    "celery": "5.5.3",
    "scrapy": "2.13.3",
    "redis": "5.2.1",
    "pylint": "3.3.7",
}
SENTENCE = re.compile(r'^\s*(?:#|""")?\s*([A-Z][a-z]+(?: [^\s"=]+){5,})(?:""")?$', re.MULTILINE)


def other_claims() -> Iterator[Row]:
    seen = set()
    for package, version in OTHER_PACKAGES.items():
        root = fetch.release("pypi", package, version)
        for file in sorted(root.rglob("*.py")):
            for sentence in sorted(set(SENTENCE.findall(file.read_text("utf-8"))) - seen):
                seen.add(sentence)
                anchor = f"exists:{file.relative_to(root).as_posix()}"
                yield {"key": f"other-{len(seen)}", "claim": sentence, "anchor": anchor}


def mark(claims: list[Row], queries: list[Row]) -> Iterator[tuple[str, bool]]:
    """No code is installed, so all memories are stale alike, and only their words decide."""
    with tempfile.TemporaryDirectory(prefix="killick-bench-") as folder:
        project = Project.init(folder)
        for claim in claims:
            lines = f"claim: {json.dumps(claim['claim'])}\nanchors: {json.dumps(claim['anchor'])}"
            (project.store / "memories" / f"{claim['key']}.md").write_text(f"---\n{lines}\n---\n")
        keys = {claim["key"] for claim in claims}
        for query in queries:
            if query["relevant"] and keys.isdisjoint(query["relevant"]):
                continue
            found = [
                each.id for each in project.recall(query["query"], limit=3, stale=True).memories
            ]
            if query["relevant"]:
                yield "hit3", not set(found).isdisjoint(query["relevant"])
            else:
                yield "silent", not found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("queries", type=Path)
    options = parser.parse_args()
    claims, queries = read_rows(options.claims), read_rows(options.queries)
    groups = len(claims) // 10
    for stores in (
        [claims[start::groups] for start in range(groups)],
        [claims + list(islice(other_claims(), 1_000 - len(claims)))],
        [claims + list(islice(other_claims(), 10_000 - len(claims)))],
    ):
        marks = [each for store in stores for each in mark(store, queries)]
        rates = {name: [hit for kind, hit in marks if kind == name] for name in ("hit3", "silent")}
        figures = (f"{name}={Rate(sum(hits), len(hits))}" for name, hits in rates.items())
        print(f"memories={len(stores[0])}", *figures, sep="  ")


if __name__ == "__main__":
    main()
