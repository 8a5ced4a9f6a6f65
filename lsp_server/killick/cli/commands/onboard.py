import sys
from argparse import ArgumentParser, Namespace

from killick.base.errors import KillickError
from killick.cli.output import Exit, exit_for, show
from killick.code.disk import Disk
from killick.code.stores import working_root
from killick.code.view import View
from killick.memory.store.folder import Store
from killick.onboarding import Manifests, report, survey, unknown
from killick.onboarding.proposals import SOURCE
from killick.project import Project
from killick.render.text import one_line

_NOTES = """\
It reads the manifests of JavaScript, Python, Go, Rust, Java, Kotlin, .NET,
Ruby, PHP, C, C++ and Swift, and Makefiles, justfiles and toolchain files. No
command is tried: `cargo test` is proposed because there is a Cargo.toml. A
second run proposes only what has changed."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    parser.add_argument("--apply", action="store_true", help="save the proposals")


def run(options: Namespace) -> Exit:
    root = working_root(options.dir)
    project = Project(root) if options.apply or Store.at(root) else None
    manifests = Manifests()
    found = survey(View(Disk(root)), manifests)
    proposals = list(unknown(project, found)) if project else found
    receipts: list[report.Receipt] = []
    if not proposals:
        text = report.nothing(manifests, has_surveyed_any=bool(found))
    elif project and options.apply:
        # They are verified, so a memory that disagrees with one is no reason to refuse it.
        receipts = project.remember_many(
            (each.as_note() for each in proposals), source=SOURCE, force=True
        )
        text = report.saved(receipts)
    else:
        text = report.offered(proposals, has_store=project is not None)
    show(options, report.as_json(proposals, receipts, manifests), text)
    for note in report.notes(manifests):
        print(f"killick: {one_line(note)}", file=sys.stderr)
    return exit_for(*(each for each in receipts if isinstance(each, KillickError)))
