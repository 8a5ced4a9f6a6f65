"""Recall on LoCoMo's evidence retrieval, beside plain BM25.

LoCoMo is by Adyasha Maharana, Dong-Ho Lee, Sergey Tulyakov, Mohit Bansal, Francesco Barbieri and
Yuwei Fang: "Evaluating Very Long-Term Conversational Memory of LLM Agents" (ACL 2024). They
labelled the turns that answer each question. Here each conversation is a store, and each turn a
memory. With KILLICK_SEMANTIC=1, the semantic model takes part.
"""

import argparse
import json
import re
import sqlite3
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from score import Rate
from written import Row

from killick import Project

SOURCE = "data/locomo10.zip of github.com/snap-research/locomo, at commit e76cdff"
UNANSWERABLE = 5
DEPTHS = (3, 10)


def turns_of(sample: Row) -> dict[str, str]:
    talk = sample.get("conversation", sample)
    sessions = (each for name, each in talk.items() if re.fullmatch(r"session_\d+", name))
    turns = (turn for session in sessions for turn in session)
    return {id_of(turn["dia_id"]): f"{turn['speaker']}: {turn['text']}" for turn in turns}


def id_of(label: str) -> str:
    return label.strip().replace(":", "-")


def answers(sample: Row) -> Iterator[tuple[set[str], dict[str, list[str]]]]:
    """For each question, its evidence and what each method finds."""
    turns = turns_of(sample)
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(":memory:")) as plain:
        project = Project.init(folder)
        for name, text in turns.items():
            (project.store / "memories" / f"{name}.md").write_text(
                f"---\nclaim: {json.dumps(text, ensure_ascii=False)}\n---\n", "utf-8"
            )
        plain.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, text, tokenize='porter')")
        plain.executemany("INSERT INTO t VALUES (?, ?)", turns.items())
        for each in sample["qa"]:
            evidence = set(map(id_of, each["evidence"])) & turns.keys()
            if evidence and each["category"] != UNANSWERABLE:
                words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", each["question"]))
                query = "SELECT id FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
                by_bm25 = [row[0] for row in plain.execute(query, (words, max(DEPTHS)))]
                recalled = project.recall(each["question"], limit=max(DEPTHS)).memories
                yield evidence, {"bm25": by_bm25, "killick": [found.id for found in recalled]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help=SOURCE)
    hits = defaultdict(list)
    with zipfile.ZipFile(parser.parse_args().archive) as archive:
        for name in (each for each in archive.namelist() if each.endswith(".json")):
            for evidence, methods in answers(json.loads(archive.read(name))):
                for method, found in methods.items():
                    for depth in DEPTHS:
                        hits[f"{method}-hit{depth}"].append(not evidence.isdisjoint(found[:depth]))
    print(*(f"{name}={Rate(sum(each), len(each))}" for name, each in hits.items()), sep="  ")


if __name__ == "__main__":
    main()
