"""The everyday targets of a Makefile or a justfile."""

import re
from collections.abc import Iterator

from killick.evidence.kinds.contains import line_pattern
from killick.onboarding.folder import Folder, is_quotable
from killick.onboarding.proposals import Proposal, everyday

# Each runner's files, and the line that opens a rule which takes no arguments.
_RUNNERS = {
    "make": (("GNUmakefile", "[Mm]akefile"), r"^{}[ \t]*::?(?:[^=:\n].*)?$"),
    "just": (("[Jj]ustfile", ".justfile"), r"^@?{}(?:[ \t]+\*.*)?[ \t]*:(?:[^=\n].*)?$"),
}
_ONE_LINE_RECIPE = r"\n[ \t]+@?{}[ \t]*(?:\n+[^ \t\n]|\s*\z)"


def propose(folder: Folder) -> Iterator[Proposal]:
    for runner, (patterns, opening) in _RUNNERS.items():
        for file in folder.files(*patterns)[:1]:
            text = folder.text(file)
            defined = re.findall(opening.format(r"([\w-]+)"), text, re.MULTILINE)
            for task, name in everyday(defined):
                claim, rule = f"{task.purpose} with `{runner} {name}`", opening.format(name)
                if command := _only_command(text, rule):
                    claim += f", which runs `{command}`"
                    rule += _ONE_LINE_RECIPE.format(line_pattern(command))
                yield folder.proposal(task.topic, claim, file, name, folder.contains(file, rule))


def _only_command(text: str, rule: str) -> str | None:
    recipe = _ONE_LINE_RECIPE.format(r"(\S.*?)").replace(r"\z", r"\Z")
    match = re.search(rule + recipe, text, re.MULTILINE)
    # Variables would tell a reader nothing.
    is_plain = match and is_quotable(match[1]) and not re.search(r"\$|\{\{|^#", match[1])
    return match[1] if match and is_plain else None
