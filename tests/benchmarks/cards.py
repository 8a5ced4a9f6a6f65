"""How often a reader settles a doubt rightly from its card alone.

With the `--dump` of reach.py, it prints the cards of the edited memories, in an order that gives
nothing away. With a reader's answers too, a line of `ID true|false|open` for each, it scores them.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path

from killick.base.tokens import tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("answers", type=Path, nargs="?")
    options = parser.parse_args()
    rows = map(json.loads, options.dump.read_text("utf-8").splitlines())
    doubted = {
        row["memory"]["id"]: row for row in rows if row["memory"] and row["memory"]["edited"]
    }
    cards = [doubted[each]["memory"]["card"]["text"] for each in sorted(doubted)]
    if options.answers is None:
        print("\n\n".join(cards))
        return
    answers = dict(line.split()[:2] for line in options.answers.read_text("utf-8").splitlines())
    marks = Counter((row["truth"], answers[each]) for each, row in doubted.items())
    sizes = sorted(map(tokens, cards))
    print(f"{len(cards)} cards; tokens: median {statistics.median(sizes):.0f}, most {sizes[-1]}")
    print(f"right: {marks[True, 'true'] + marks[False, 'false']}")
    print(f"false claims resealed: {marks[False, 'true']}")
    print(f"true claims given up: {marks[True, 'false']}")
    print(f"would open the code: {marks[True, 'open'] + marks[False, 'open']}")


if __name__ == "__main__":
    main()
