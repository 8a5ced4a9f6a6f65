"""Whether a task that git never saw is told as this project's, and so must exist."""

from killick.lint.inquiry import Inquiry
from killick.lint.references import Reference
from killick.lint.tasks import may_define_unseen, runner_of
from killick.lint.wording import may_be_planned, may_stand_in


def tells_of_task(inquiry: Inquiry, task: Reference) -> bool:
    """Whether it is run among tasks that the project defines, and nothing may supply it."""
    resolver, runner = inquiry.resolver, task.meaning.partition(" ")[0]
    # `pnpm tsc` and `bun run tsc` also run the program of a package.
    is_script = ":" in task.text or inquiry.lead_of(task).endswith("npm run ")
    if (runner == "npm" and not is_script) or not _is_stated(inquiry, task):
        return False
    files = [each for each in resolver.task_files if runner_of(each.path) == runner]
    if any(may_define_unseen(each, task.text) for each in files):
        return False
    near = {each.meaning for each in inquiry.beside(task, 10) if each.meaning.startswith(runner)}
    defined = sum(any(resolver.tasks(each)) for each in near)
    return defined >= max(2, len(near) / 2)


def _is_stated(inquiry: Inquiry, task: Reference) -> bool:
    is_doubtful = may_stand_in(task) or may_be_planned(task) or inquiry.may_know_absence(task)
    return inquiry.past.head is not None and not is_doubtful
