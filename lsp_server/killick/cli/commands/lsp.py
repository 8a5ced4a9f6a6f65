from argparse import ArgumentParser, Namespace

from killick.cli.parsers import positive
from killick.recall.semantic import load_libraries_early


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass it"
    )
    parser.add_argument(
        "--clientProcessId", dest="client", type=positive, metavar="PID", help="end when it does"
    )


def run(options: Namespace) -> int:
    from killick.lsp.main import run_language_server  # pygls is slow to import.

    load_libraries_early()
    return run_language_server(options.dir, options.client)
