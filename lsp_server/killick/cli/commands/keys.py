import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.mcp.keys import SCOPES, Keys
from killick.project import Project
from killick.render.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)

    def add_action(name: str, summary: str) -> ArgumentParser:
        action = actions.add_parser(name, help=summary, allow_abbrev=False)
        # With a default, these would undo the same flags given before the action.
        action.add_argument("--dir", default=SUPPRESS, help="the project's root")
        action.add_argument("--json", default=SUPPRESS, action="store_true", help="print JSON")
        return action

    create = add_action("create", "make a key, and show it this once")
    create.add_argument("name", metavar="NAME", help="the author of what is written with it")
    create.add_argument("--scope", required=True, choices=SCOPES, help="what the key may do")
    create.set_defaults(act=_create)
    add_action("list", "show the keys' names and scopes").set_defaults(act=_list)
    revoke = add_action("revoke", "shut a key out, from its next request on")
    revoke.add_argument("name", metavar="NAME")
    revoke.set_defaults(act=_revoke)


def run(options: Namespace) -> Exit:
    options.act(options, Keys(Project(options.dir).root))
    return Exit.FINE


def _create(options: Namespace, keys: Keys) -> None:
    key, secret = keys.create(options.name, options.scope)
    if not options.json:
        # Apart from the key, so that a script can take all of standard output.
        print(
            f"created the {key.scope} key {key.name}; it is shown only this once", file=sys.stderr
        )
    show(options, key._asdict() | {"key": secret}, secret)


def _list(options: Namespace, keys: Keys) -> None:
    found = keys.all()
    width = max((len(key.name) for key in found), default=0)
    lines = [printable(f"{key.name:<{width}}  {key.scope:<5}  {key.created}") for key in found]
    advice = "no keys; make one with `killick keys create NAME --scope read|write`"
    show(options, {"keys": [key._asdict() for key in found]}, "\n".join(lines) or advice)


def _revoke(options: Namespace, keys: Keys) -> None:
    keys.revoke(options.name)
    show(options, {"revoked": options.name}, f"revoked {options.name}")
