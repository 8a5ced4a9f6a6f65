from argparse import ArgumentParser, Namespace

from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.parsers import add_words, whole
from killick.render import payloads, recalled
from killick.trust.gate import CLASSES

_NOTES = """\
Memories are ranked by their words, and verified ones above edited and
unanchored ones. First come those on a symbol, a path, a stack trace or an error
in the query. A token is four characters.

The gate goes by the ten memories nearest to the words of --action, so a fact
that merely shares them counts as support. It is advice, and grants no
permission:
  block  a hard rule's trigger matches
  ask    support is in tension, stale or violated; it is more than two
         inferences (costly) or one (irreversible) from evidence; nothing
         supports an irreversible action; or a hard rule cannot be read
  allow  otherwise
A --tool that is proven on that support lowers a costly action by one class. A
correction in the last 30 days raises any action by one."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add_words(parser, "query", "QUERY", "default: the newest memories")
    add("--budget", type=whole, metavar="TOKENS", help="default: 1000, unless --limit is given")
    add("--limit", type=whole, metavar="N", help="at most this many")
    add("--full", action="store_true", help="with their bodies")
    add("--stale", action="store_true", help="with the stale ones")
    add("--tag", help="only those with this tag")
    add("--trace", action="store_true", help="with the links by which each was found")
    add("--session", metavar="ID", help="leave out what this session has had")
    add("--action", default="", metavar="TEXT", help="also say whether memory backs this action")
    add("--reversibility", choices=CLASSES, help="of the action, which needs it")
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
