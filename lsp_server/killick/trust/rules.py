"""Which triggered rules a prompt or a command calls up."""

import re
from collections.abc import Iterable

from killick.memory.record import Memory


def fired(rules: Iterable[Memory], text: str) -> list[Memory]:
    """Hard ones first. One trigger calls up its whole group."""
    rules = list(rules)
    direct = [rule for rule in rules if any(_matches(each, text) for each in rule.triggers)]
    groups = {rule.group.lower() for rule in direct if rule.group}
    called = [rule for rule in rules if rule in direct or rule.group.lower() in groups]
    return sorted(called, key=lambda rule: rule.enforce != "hard")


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
    return re.search(start + phrase + end, text, re.IGNORECASE) is not None
