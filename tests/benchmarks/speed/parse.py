"""The yardstick: read and parse the files named on standard input."""

import sys

import tree_sitter
import tree_sitter_python

PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))

if __name__ == "__main__":
    for path in sys.stdin.read().split("\n"):
        with open(path, "rb") as file:  # noqa: PTH123
            PARSER.parse(file.read())
