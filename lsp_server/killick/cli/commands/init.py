from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.project import Project
from killick.render import text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="default: the current folder")


def run(options: Namespace) -> Exit:
    project = Project.init(options.folder or options.dir)
    payload = {"root": str(project.root), "store": str(project.store)}
    show(options, payload, text.printable(f"memories are kept in {project.store}"))
    return Exit.FINE
