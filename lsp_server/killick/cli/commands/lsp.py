from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors pass it"
    )


def run(options: Namespace) -> int:
    from killick.lsp.main import run_language_server  # pygls is slow to import.

    return run_language_server(options.dir)
