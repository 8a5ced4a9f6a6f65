import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from killick.base.atomic import replace_file
from killick.base.encoding import decode
from killick.base.errors import KillickError
from killick.cli.output import Exit, show
from killick.cli.parsers import takes_paths
from killick.project import Project
from killick.render import text
from killick.render.graph import FORMATS, comparison, network

_SUFFIXES = {".dot": "dot", ".gv": "dot", ".json": "json"}
_PICTURES = (".svg", ".png", ".pdf", ".jpg", ".jpeg")
_NOTES = """\
In JSON, a node is memory:ID, code:PATH, code:PATH::Name, subject:NAME or gap:N.
A place's type is folder, file, declaration or subject, and an edge's is
support, tension, link, subject or anchor. A subject without a kind is drawn as
the code that it names, if a memory is anchored there. The same memories and
code give the same bytes."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_mutually_exclusive_group().add_argument
    add("--format", choices=FORMATS, help="default: by the suffix of --out, or else html")
    add("--json", action="store_true", help="the same as --format json")
    parser.add_argument(
        "--gaps", action="store_true", help="also draw your own questions that found nothing"
    )
    about = "in place of a drawing, say what has become of an earlier JSON export's subjects"
    takes_paths(parser.add_argument("--compare", type=Path, metavar="FILE", help=about))
    takes_paths(
        parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
    )


def run(options: Namespace) -> Exit:
    if options.compare:
        return _compare(options)
    render = FORMATS[_format(options)]
    project = Project(options.dir)
    graph = project.graph()
    # A file gets passed on, and what somebody has asked is no part of the project.
    content = render(graph if options.gaps else replace(graph, gaps=())).encode()
    if options.out in (None, Path("-")):
        sys.stdout.buffer.write(content)
        if sys.stdout.isatty() and not (options.format or options.json):
            print("killick: to look at this page, add --out graph.html", file=sys.stderr)
        return Exit.FINE
    try:
        # A device or a pipe, such as /dev/stdout, cannot be replaced.
        if options.out.exists() and not options.out.is_file():
            options.out.write_bytes(content)
        else:
            replace_file(options.out.resolve(), content)
    except OSError as error:
        raise KillickError(f"{options.out} cannot be written: {error.strerror}") from error
    summary = f"drew {text.memories(len(graph.memories))} in {options.out}"
    summary += "; --dir chooses a store below" * bool(project.below())
    print(text.one_line(summary), file=sys.stderr)
    return Exit.FINE


def _compare(options: Namespace) -> Exit:
    if options.format or options.out:
        options.usage_error("--compare draws nothing, so it goes with neither --format nor --out")
    present = network.payload(network.Network.of(Project(options.dir).graph()))
    try:
        result = comparison.compare(json.loads(decode(options.compare.read_bytes())), present)
    except (ValueError, RecursionError, KillickError) as error:
        raise KillickError(f"cannot compare with {options.compare}: {error}") from None
    show(options, result, comparison.as_text(result))
    return Exit.FINE


def _format(options: Namespace) -> str:
    if options.format or options.json:
        return str(options.format or "json")
    suffix = options.out.suffix.lower() if options.out else ""
    if suffix in _PICTURES:
        options.usage_error(f"for a {suffix} file, pipe --format dot to `dot -T{suffix[1:]}`")
    return _SUFFIXES.get(suffix, "html")
