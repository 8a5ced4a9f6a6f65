from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import add_words, whole
from killick.render import payloads, recalled
from killick.trust.gate import CLASSES


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_words(parser, "query", "QUERY", "default: the newest memories")
    add("--budget", type=whole, metavar="TOKENS", help="default: 1000, unless --limit is given")
    add("--limit", type=whole, metavar="N", help="at most this many")
    add("--full", action="store_true", help="with their bodies")
    add("--stale", action="store_true", help="with the stale ones")
    add("--tag", help="only those with this tag")
    add("--trace", action="store_true", help="with what each link of a road rests on")
    add("--session", metavar="ID", help="leave out what this session has had")
    add("--action", default="", metavar="TEXT", help="also say whether memory backs this action")
    add("--reversibility", choices=CLASSES, help="of the action")
    add("--tool", default="", metavar="NAME", help="that would carry it out")


def run(options: Namespace) -> Exit:
    if bool(options.action) != bool(options.reversibility):
        options.usage_error("--action and --reversibility go together")
    result = project_for(options).recall(
        " ".join(options.query),
        tag=options.tag,
        limit=options.limit or None,
        budget=options.budget or None,
        full=options.full,
        stale=options.stale,
        session=options.session,
        action=options.action,
        reversibility=options.reversibility or "",
        tool=options.tool,
    )
    text = recalled.as_text(result, options.full, with_trace=options.trace)
    show(options, payloads.recall(result), text)
    return Exit.FINE
