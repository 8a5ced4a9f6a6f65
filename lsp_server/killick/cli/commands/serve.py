from argparse import Namespace


def run(options: Namespace) -> int:
    from killick.mcp.stdio import serve_stdio

    return serve_stdio(options.dir)
