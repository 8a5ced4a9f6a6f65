from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from killick.base.roots import store_name
from killick.cli.output import Exit, show
from killick.cli.parsers import add_words, whole
from killick.code.disk import Disk
from killick.code.stores import working_root
from killick.code.view import View
from killick.codemap import build_map
from killick.project import Project

_BUDGET = 600
_NOTES = """\
It leaves out ignored, vendored and generated files, and reads at most the 2,000
likeliest."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add_words(parser, "topic", "TOPIC", "names or plain words (default: an overview)")
    parser.add_argument("--budget", type=whole, metavar="TOKENS", help=f"default: {_BUDGET}")


def run(options: Namespace) -> Exit:
    root, topic, budget = (
        working_root(options.dir),
        " ".join(options.topic),
        options.budget or _BUDGET,
    )
    if store_name(root):
        code_map = Project(root).map(topic, budget=budget)
    else:
        code_map = build_map(View(Disk(root)), topic, budget)
    show(options, asdict(code_map), code_map.text or "no file bears on that, within the budget")
    return Exit.FINE
