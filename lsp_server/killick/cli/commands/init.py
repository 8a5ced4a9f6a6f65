from argparse import ArgumentParser, Namespace
from pathlib import Path

from killick.base.roots import named_root
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.hosts.setup import report
from killick.hosts.setup.fitting import agents_notes, host_in
from killick.hosts.setup.plan import Plan
from killick.project import Project
from killick.render import text


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    takes_paths(
        add("folder", nargs="?", metavar="DIR", help="default: the current folder"),
        only_folders=True,
    )
    add("--agents", action="store_true", help="add usage notes to AGENTS.md and CLAUDE.md")
    add("--claude-hooks", action="store_true", help="add the hooks to .claude/settings.json")


def run(options: Namespace) -> Exit:
    root = named_root(options.folder or options.dir) or Path.cwd().resolve()
    # Planned first, so that a malformed file leaves not even a store behind.
    plan = _plan(root, options) if options.agents or options.claude_hooks else None
    project = Project.init(root)
    payload: dict[str, object] = {"root": str(project.root), "store": str(project.store)}
    lines = [text.printable(f"memories are kept in {project.store}")]
    if plan:
        plan.apply()
        payload |= report.payload(plan)
        lines += report.lines(plan)
    show(options, payload, "\n".join(lines))
    return Exit.FINE


def _plan(root: Path, options: Namespace) -> "Plan":
    plan, claude = Plan(root), host_in(root, "claude")
    notes = [agents_notes(root), host_in(root, "codex").notes, claude.notes]
    plan.add(notes if options.agents else [])
    plan.add([claude.hooks] if options.claude_hooks else [])
    return plan
