"""Which triggered rules a prompt or a command calls up."""

import re
from collections.abc import Iterable, Sequence

from killick.base import globs
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.record import Memory, anchor_kind, anchor_target

_LETTERS = re.compile(r"-[a-zA-Z]{1,3}")
"""Short options. A longer run is more likely one word, as in `find -name`."""


def fired(rules: Iterable[Memory], text: str, calls: Sequence[Sequence[str]] = ()) -> list[Memory]:
    """Hard ones first. One trigger calls up its whole group.

    `calls` are the words of each program that a command line runs.
    """

    def is_met(trigger: str) -> bool:
        return _matches(trigger, text) or any(_is_among(trigger, words) for words in calls)

    rules = list(rules)
    direct = [rule for rule in rules if any(map(is_met, rule.triggers))]
    groups = {rule.group.lower() for rule in direct if rule.group}
    called = [rule for rule in rules if rule in direct or rule.group.lower() in groups]
    return sorted(called, key=lambda rule: rule.enforce != "hard")


def binds(verdict: Verdict) -> bool:
    """A guess binds nobody, and nor does a rule whose evidence has gone."""
    return not (verdict.has_lapsed or verdict.memory.is_open_question)


def needs_a_person(verdict: Verdict) -> bool:
    """A hard rule whose evidence has gone. Deleting a file must not be a way round one."""
    rule = verdict.memory
    is_baseless = verdict.has_lapsed and verdict.is_broken
    return rule.enforce == "hard" and is_baseless and not rule.is_open_question


def has_in_scope(memory: Memory, path: str) -> bool:
    """Whether it applies to a file, or is anchored on a folder that holds it."""
    folders = (anchor_target(each) for each in memory.anchors if anchor_kind(each) == "exists")
    is_below = any(path.startswith(f"{each.rstrip('/')}/") for each in folders)
    return is_below or any(globs.matches(each, path) for each in memory.applies_to)


def has_followed_to(verdict: Verdict, path: str) -> bool:
    """Whether a folder that it is anchored on has moved, and now holds this file."""
    return any(each.move and path.startswith(f"{each.path}/") for each in _on_folders(verdict))


def guarded_folders(verdict: Verdict) -> list[str]:
    """Where they are now. Beside a trigger or a glob, a hard rule's folder is only evidence."""
    rule = verdict.memory
    if rule.enforce != "hard" or rule.is_triggered or rule.applies_to:
        return []
    return [each.path for each in _on_folders(verdict) if each.path and not each.implied]


def lacks_an_occasion(verdict: Verdict) -> bool:
    """Whether it is a hard rule with no trigger, group or scope."""
    rule = verdict.memory
    has_one = rule.is_triggered or rule.applies_to or guarded_folders(verdict)
    return rule.enforce == "hard" and not has_one


def never_fires(verdict: Verdict, triggered: Iterable[Memory]) -> bool:
    """Whether it is a hard rule that nothing calls up. `triggered` are read only if need be."""
    rule = verdict.memory
    if rule.enforce != "hard" or rule.triggers or rule.applies_to or not rule.is_active:
        return False
    if not rule.group:
        return lacks_an_occasion(verdict)
    group = rule.group.lower()
    return not any(m.is_active and m.triggers and m.group.lower() == group for m in triggered)


def _on_folders(verdict: Verdict) -> list[Evidence]:
    """A file has a first line to blame, and a folder has none."""
    return [e for e in verdict.anchors if anchor_kind(e.spec) == "exists" and not e.blame]


def _is_among(trigger: str, words: Sequence[str]) -> bool:
    """`git push --force` is among the words of `git push origin main --force`."""
    rest, wanted = (each.lower() for each in words), trigger.lower().split()
    # `rm -rf` is also `rm -fr` and `rm -r -f -v`.
    letters = {letter for each in filter(_LETTERS.fullmatch, words) for letter in each.lower()}
    is_given = {w for w in wanted[1:] if _LETTERS.fullmatch(w) and letters.issuperset(w)}
    return all(word in is_given or word in rest for word in wanted)


def _matches(trigger: str, text: str) -> bool:
    """Whole words, in any case and with any spacing. "Deploy" also matches "deploying"."""
    phrase = r"\s+".join(map(re.escape, trigger.split()))
    start = r"(?<![A-Za-z\d])" if re.match(r"\w", trigger, re.ASCII) else ""
    end = ""
    if re.search(r"\w$", trigger, re.ASCII):
        # Migrate, migrating; drop, dropped.
        silent = "e" if phrase.endswith("e") else ""
        doubled = f"{trigger[-1]}?"
        phrase, end = (
            phrase.removesuffix(silent),
            rf"(?:{silent}(?:e?s)?|{doubled}(?:ed|ing))(?![A-Za-z\d])",
        )
        # `--force-with-lease` is another option than `--force`.
        end += "(?!-)" * trigger.split()[-1].startswith("--")
    return re.search(start + phrase + end, text, re.IGNORECASE) is not None
