"""How well recall does in a small store and in a large one, asked and through the hook.

A large store adds real sentences about code: the docstrings and comments of other packages, each
anchored to its file. With KILLICK_SEMANTIC=1, the semantic model takes part.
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
from killick.hosts.hook.handler import handle
from killick.hosts.hook.request import HookRequest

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


def mark(claims: list[Row], queries: list[Row]) -> Iterator[Row]:
    """Each query, with what a recall `found` and what a hook has `injected`.

    The code is a stub and nothing is sealed, so all memories are alike but for their words.
    """
    with tempfile.TemporaryDirectory(prefix="killick-bench-") as folder:
        project = Project.init(folder)
        for claim in claims:
            lines = f"claim: {json.dumps(claim['claim'])}\nanchors: {json.dumps(claim['anchor'])}"
            (project.store / "memories" / f"{claim['key']}.md").write_text(
                f"---\n{lines}\n---\n", "utf-8"
            )
            _declare(project.root, claim["anchor"])
        keys = {claim["key"] for claim in claims}
        for query in queries:
            found = [
                each.id for each in project.recall(query["query"], limit=3, stale=True).memories
            ]
            event = {"hook_event_name": "UserPromptSubmit", "prompt": query["query"]}
            request = HookRequest(event, folder, folder, map_budget=0, is_rehearsal=True)
            context = handle(project, request, seconds=None).output
            injected = [
                each for each in re.findall(r"^(\S+) \[", context, re.MULTILINE) if each in keys
            ]
            yield query | {"found": found, "injected": injected}


def _declare(root: Path, anchor: str) -> None:
    """Just enough code for the anchor to hold."""
    path, _, name = anchor.partition(":")[2].partition("::")
    (file := root / path).parent.mkdir(parents=True, exist_ok=True)
    heads = (f"{'    ' * depth}class {part}:" for depth, part in enumerate(name.split(".")))
    with file.open("a", encoding="utf-8") as stream:
        stream.write("\n".join(heads) + " ...\n" if name else "")


def figures(rows: list[Row]) -> Iterator[str]:
    def hits(some: list[Row], key: str) -> Rate:
        return Rate(
            sum(not set(row[key][:3]).isdisjoint(row["relevant"]) for row in some), len(some)
        )

    on_topic = [row for row in rows if row["relevant"]]
    off_topic = [row for row in rows if not row["relevant"]]
    symptoms = [row for row in on_topic if row["kind"] in ("symptom", "paraphrase")]
    lines = [each in row["relevant"] for row in rows for each in row["injected"]]
    yield f"hit3={hits(on_topic, 'found')}"
    yield f"symptoms={hits(symptoms, 'found')}"
    yield f"silent={Rate(sum(not row['found'] for row in off_topic), len(off_topic))}"
    yield f"hook-hit3={hits(on_topic, 'injected')}"
    yield f"hook-to-the-point={Rate(sum(lines), len(lines))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--dump", type=Path, help="write each query with its answers here")
    options = parser.parse_args()
    claims, queries, dump = read_rows(options.claims), read_rows(options.queries), []
    for size in options.sizes:
        store = claims + list(islice(other_claims(), max(size - len(claims), 0)))
        rows = list(mark(store, queries))
        print(f"memories={len(store)}", *figures(rows), sep="  ", flush=True)
        words = {each["key"]: each["claim"] for each in store}
        dump += (row | {"size": size, "lines": [words[k] for k in row["injected"]]} for row in rows)
    if options.dump:
        options.dump.write_text("".join(json.dumps(row) + "\n" for row in dump), "utf-8")


if __name__ == "__main__":
    main()
