from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.project import Project
from killick.render import handoffs, payloads

_NOTES = """\
Commit it to hand the task on. It expires after 90 days. A hook suggests one
when the task seems to change, and a memory after 12 edits without one."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add("--task", required=True, help="its name; a task has one checkpoint per branch")
    add("--step", default="", help="where it stands")
    add("--next", default="", help="what to do next")
    add("--risk", action="append", default=[], metavar="TEXT", help="repeatable")
    takes_paths(
        add(
            "--file",
            action="append",
            default=[],
            metavar="PATH",
            help="from the root; repeatable (default: the last checkpoint's, and uncommitted ones)",
        )
    )
    add("--done", action="store_true", help="close the task's checkpoint")
    add("--source", default="cli", metavar="NAME", help="the tool that saves it")


def run(options: Namespace) -> Exit:
    result = Project(options.dir).checkpoint(
        options.task,
        step=options.step,
        next=options.next,
        risks=options.risk,
        files=options.file,
        done=options.done,
        source=options.source,
    )
    show(options, payloads.checkpoint(result), handoffs.checkpoint(result))
    return Exit.FINE
