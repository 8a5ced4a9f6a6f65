"""Whether a task such as `make test` is dead."""

import posixpath
import re

from killick.code.source import Source
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.paths import lies_in
from killick.lint.context.tasks import find_task, may_define_unseen, runner_of
from killick.lint.extract.references import Reference
from killick.lint.files import home_of
from killick.lint.findings import Finding
from killick.lint.history.names import NameHistory

_SCRIPT = re.compile(r":|^(?:build|check|dev|format|lint|start|test|type-?check)(?:$|-)")
"""`pnpm tsc` and `bun run tsc` also run the program of a package, but none is named so."""
_LEAVES_FOLDER = re.compile(
    r"\b(?:cd|pushd) |\s-[wCFfr]\b|--(?:filter|prefix|cwd|dir|workspace|recursive)|director|folder"
    r"|\b(?:each|every|per|a|the|any)[ -](?:\w+ )?(?:package|workspace|app|module|service)\b",
    re.IGNORECASE,
)
_LINES_OF_CONTEXT = 20


def check_task(inquiry: Inquiry, task: Reference) -> Finding | None:
    if any(inquiry.resolver.tasks(task.meaning)):
        lacking = _file_that_lacks(inquiry, task)
        return Finding(task, "dead", f"is not a task of `{lacking.path}`") if lacking else None
    # `pnpm vitest` also runs the program of a package.
    key, manifests = f'"{task.text}":'.encode(), inquiry.resolver.manifests
    if _runner(task) == "npm" and any(key in each.text.data for each in manifests):
        return None
    found = NameHistory(inquiry).since_writing(
        task, task.text, lambda old: find_task(old, task.meaning), runner_of
    )
    if not found and _must_exist(inquiry, task):
        return Finding(task, "dead", "is not a task of the project")
    return found or inquiry.unresolved(task)


def _must_exist(inquiry: Inquiry, task: Reference) -> bool:
    """Whether it is run among tasks that the project defines, and nothing may supply it."""
    is_script = _SCRIPT.search(task.text) or inquiry.lead_of(task).endswith("npm run ")
    if (_runner(task) == "npm" and not is_script) or not inquiry.is_stated(task):
        return False
    files = _task_files(inquiry, task)
    if any(may_define_unseen(each, task.text) for each in files):
        return False
    near = _meanings_near(inquiry, task, 10)
    return _mostly_define(files, near if near[1:] else _meanings_near(inquiry, task, None))


def _file_that_lacks(inquiry: Inquiry, task: Reference) -> Source | None:
    """The file that it is run from, if that has the tasks around it and only others have it."""
    home, files = home_of(task.file), _task_files(inquiry, task)
    above = [e for e in files if "/" not in e.path or lies_in(home, posixpath.dirname(e.path))]
    if any(find_task(e, task.meaning) or may_define_unseen(e, task.text) for e in above):
        return None
    # Yarn runs a script with a colon in its name from whichever workspace has it.
    if ":" in task.text and "yarn" in inquiry.lead_of(task):
        return None
    if not (inquiry.is_stated(task) and _mostly_define(above, _meanings_near(inquiry, task, 10))):
        return None
    lines = inquiry.lines_up_to(task, max(0, task.line - _LINES_OF_CONTEXT))
    said = "\n".join((*task.leads.titles, *lines))
    holders = (posixpath.dirname(each.path) for each in files if find_task(each, task.meaning))
    is_named = any(posixpath.basename(each).lower() in said.lower() for each in holders)
    if is_named or _LEAVES_FOLDER.search(said):
        return None
    return max(above, key=lambda each: each.path.count("/"))


def _runner(task: Reference) -> str:
    return task.meaning.partition(" ")[0]


def _task_files(inquiry: Inquiry, task: Reference) -> list[Source]:
    return [each for each in inquiry.resolver.task_files if runner_of(each.path) == _runner(task)]


def _meanings_near(inquiry: Inquiry, task: Reference, reach: int | None) -> list[str]:
    return list({e.meaning for e in inquiry.beside(task, reach) if _runner(e) == _runner(task)})


def _mostly_define(files: list[Source], meanings: list[str]) -> bool:
    defined = sum(any(find_task(file, each) for file in files) for each in meanings)
    return defined >= max(2, len(meanings) / 2)
