from argparse import ArgumentParser, Namespace

from killick.recall.semantic import load_libraries_early


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass it"
    )


def run(options: Namespace) -> int:
    from killick.lsp.main import run_language_server  # pygls is slow to import.

    load_libraries_early()
    return run_language_server(options.dir)
