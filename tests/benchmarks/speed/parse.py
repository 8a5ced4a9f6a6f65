"""The yardstick: read and parse the files named on standard input, and print how long it took."""

import sys
import time

import tree_sitter
import tree_sitter_python

PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))

if __name__ == "__main__":
    paths, started = sys.stdin.read().split("\n"), time.perf_counter()
    for path in paths:
        with open(path, "rb") as file:  # noqa: PTH123
            PARSER.parse(file.read())
    print(time.perf_counter() - started)
