import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from killick.base.errors import NoStoreError
from killick.base.roots import named_root
from killick.cli.output import Exit, show
from killick.code.stores import covering_root
from killick.hosts.setup import report
from killick.hosts.setup.catalog import HOSTS
from killick.hosts.setup.fitting import host_in
from killick.hosts.setup.plan import Plan
from killick.recall import model

_NOTES = """\
A host gets an MCP server, hooks, and usage notes between <!-- killick:begin -->
and <!-- killick:end -->, all inside the project. Your files keep their
comments, layout and other entries, and if one is malformed nothing is written.
A hook of your own, such as `killick hook --budget 200`, is left alone. A plain
`aletheia hook` is replaced if the store is .aletheia/.

It writes to:
  claude    .mcp.json, .claude/settings.json, CLAUDE.md
  codex     .codex/config.toml, .codex/hooks.json, AGENTS.md
  copilot   .vscode/mcp.json, and in .github/: mcp.json, hooks/killick.json,
            copilot-instructions.md
  cursor    in .cursor/: mcp.json, hooks.json, rules/killick.mdc
  gemini    .gemini/settings.json, GEMINI.md
  opencode  opencode.json, .opencode/plugins/killick.js, AGENTS.md
Where the host reads another file of instructions, the notes go there."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add("target", choices=[*HOSTS, "semantic"], help="a host, or semantic for recall by meaning")
    add("--dry-run", action="store_true", help="show the changes, and make none")
    add("--remove", action="store_true", help="undo the setup")


def run(options: Namespace) -> Exit:
    if options.target == "semantic":
        message = _switch_semantic(options)
        show(options, {"message": message, "dry_run": options.dry_run}, message)
    else:
        _set_up_host(options)
        if not (options.dry_run or options.remove or options.json):
            _offer_the_model()
    return Exit.FINE


def _set_up_host(options: Namespace) -> None:
    plan = Plan(_root(options))
    host = host_in(plan.root, options.target)
    if options.remove:
        plan.disconnect(host)
    else:
        plan.connect(host)
    lines = report.lines(plan, options.dry_run)
    if not options.dry_run:
        plan.apply()
        lines += [f"next: {host.next_step}"] if plan.changes and not options.remove else []
    show(options, report.payload(plan) | {"dry_run": options.dry_run}, "\n".join(lines))


def _offer_the_model() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and model.is_to_be_offered()):
        return
    print("\nWith a small local model, memories are also found by their meaning.")
    with suppress(EOFError):
        answer = input(f"Download it from huggingface.co now ({model.MEGABYTES} MB)? [y/N] ")
        is_wanted = answer.strip().lower() in ("y", "yes")
        print(model.install() if is_wanted else "`killick setup semantic` gets it at any time.")


def _root(options: Namespace) -> Path:
    try:
        return covering_root(options.dir)
    except NoStoreError:
        # Whoever leaves killick may have deleted the store first.
        if options.remove and (root := named_root(options.dir) or Path.cwd().resolve()).is_dir():
            return root
        raise


def _switch_semantic(options: Namespace) -> str:
    if options.dry_run:
        if options.remove:
            return "would switch semantic recall off and delete its model"
        return f"would download the model ({model.MEGABYTES} MB) and switch semantic recall on"
    return model.remove() if options.remove else model.install()
