"""A person's search. Unlike a recall it leaves no trace, and holds back no rule or stale claim."""

import re
from collections.abc import Callable

from killick.engine.snapshot import Snapshot
from killick.memory.record import Memory, fold_name
from killick.recall.keys import paths_in
from killick.trust.rules import has_in_scope


def search(snapshot: Snapshot, query: str) -> list[Memory]:
    """Those with all of its words, however unfinished, then those that a recall would find.

    A file's name admits only what is about that file. Retracted memories come last.
    """
    paths = list(paths_in(query))
    rest = " ".join(word for word in query.split() if not any(paths_in(word)))
    scores = snapshot.index.search(rest) if rest else {}
    ranks = {file: rank for rank, (_, file) in enumerate(scores)}
    has_words = _holding(rest.split())
    tests = [_about(snapshot, each) for each in paths]

    stored = snapshot.memories.all.by_id.values()
    browsable = (each for each in stored if each.status in ("active", "retracted"))
    fitting = [each for each in browsable if all(test(each) for test in tests)]
    exact = {each.id for each in fitting if has_words(each)}
    found = (each for each in fitting if each.id in exact or each.file in ranks)
    return sorted(
        found,
        key=lambda m: (
            not m.is_active,
            m.id not in exact,
            ranks.get(m.file, len(ranks)),
            -m.age_order,
        ),
    )


def _about(snapshot: Snapshot, path: str) -> Callable[[Memory], bool]:
    names_it = _holding([path])
    files = snapshot.view.listing().files_ending(path) or [path] * ("/" in path)
    return lambda memory: names_it(memory) or any(has_in_scope(memory, each) for each in files)


def _holding(words: list[str]) -> Callable[[Memory], bool]:
    """Each must begin a word of the memory, so that `wait.py` is not in `await.py`."""
    patterns = [re.compile(_beginning(fold_name(each))) for each in words]

    def holds(memory: Memory) -> bool:
        parts = [memory.id, memory.claim, memory.body, memory.subject, memory.key, memory.group]
        parts += [*memory.tags, *memory.aliases, *memory.triggers, *memory.applies_to]
        parts += (each.partition(":")[2] for each in memory.anchors)
        text = fold_name(" ".join(parts))
        return all(each.search(text) for each in patterns)

    return holds


def _beginning(word: str) -> str:
    return r"(?<![a-z\d])" * bool(re.match(r"[a-z\d]", word)) + re.escape(word)
