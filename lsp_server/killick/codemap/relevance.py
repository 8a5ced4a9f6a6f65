"""The files that a topic is about, ranked by their paths and bytes, without parsing any."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from killick.code.names import split_words
from killick.code.source import Source
from killick.code.view import View
from killick.codemap.catalog import Purpose, depth, module_name, read
from killick.codemap.outlines import Choice, Entry, key_symbols, landmarks, outline_of
from killick.codemap.topic import Topic
from killick.userdata.cache import Cache

# After a keyword, as a constant, or as a method whose brace opens on the same line.
_LIKELY_DECLARATION = re.compile(
    rb"\n(?:[ \t]*(?:(?:export|default|pub|public|abstract|async|static|final) )*"
    rb"(?:def|class|function|fn|fun|interface|struct|enum|trait|module) "
    rb"|(?:export )?(?:func(?: \([^)\n]*\))?|type|const|var) "
    rb"|(?=[A-Z_]+ =)|[ \t]{0,4}(?:[\w<>\[\]*:]+ ){0,4}(?=\w+\(.*\{\n))(\w+)"
)
# What a term earns in each place, where any number of mere mentions earns less than 1.
_IN_FOLDER, _DECLARED, _IN_FILE_NAME, _IDENTIFIER_DECLARED = 0.8, 1.0, 1.5, 4.0
_MENTIONS_FOR_HALF_CREDIT = 3
_TYPICAL_BYTES = 10_000
_OFF_TOPIC_WEIGHT = 0.5
_SHARE_OF_THE_BEST = 0.55
_SHARE_OF_THE_TOPIC = 0.6


def relevant_files(
    view: View, files: Mapping[str, Purpose], topic: Topic, cache: Cache
) -> Iterator[Choice]:
    """Best first. Each is parsed only when its turn comes."""
    if not topic.terms:
        return
    # A large project is not read to its end, so the likeliest files go first.
    paths = sorted(
        files, key=lambda p: (not topic.stems_in(p), files[p] is not Purpose.SOURCE, depth(p))
    )
    scans = [_Scan(source, topic) for source in read(view, paths)]
    holders = Counter(term for scan in scans for term in scan.mentions)
    weights = {term: math.log(1 + (len(scans) + 1) / (holders[term] + 1)) for term in topic.terms}
    scores = {
        scan: scan.score(weights) * _purpose_weight(files[scan.source.path], topic)
        for scan in scans
        if scan.mentions or scan.in_path
    }
    ranked = [scan for scan in sorted(scores, key=lambda scan: -scores[scan]) if scan.named]
    if not any(scan.answers(weights) for scan in ranked[:3]):
        return
    for scan in ranked:
        if scores[scan] >= _SHARE_OF_THE_BEST * scores[ranked[0]]:
            yield Choice(scan.source.path, symbols_about(scan.source, topic, weights, cache))


def symbols_about(
    source: Source, topic: Topic, weights: Mapping[str, float], cache: Cache
) -> list[Entry]:
    """The declarations that bear on the topic, or else those that matter most in the file."""
    outline = outline_of(source, cache)
    scores = {each: _symbol_score(each, source, topic, weights) for each in landmarks(outline)}
    best = max(scores.values(), default=0)
    ranked = sorted(scores, key=lambda symbol: -scores[symbol])
    return [s for s in ranked if scores[s] > best * _SHARE_OF_THE_BEST] or key_symbols(outline)


class _Scan:
    """Where the terms of a topic stand in one file."""

    def __init__(self, source: Source, topic: Topic) -> None:
        self.source, self._topic = source, topic
        content = source.text.data.lower()
        counts = {term: content.count(term.encode()) for term in topic.terms}
        self.mentions = {term: count for term, count in counts.items() if count}
        self._in_file_name = topic.stems_in(module_name(source.path))
        self.in_path = self._in_file_name | topic.stems_in(posixpath.dirname(source.path))

    @cached_property
    def named(self) -> set[str]:
        """The terms that the file or its declarations are named after."""
        return self.in_path | self._declared | self._identifiers

    def score(self, weights: Mapping[str, float]) -> float:
        size = len(self.source.text.data) / _TYPICAL_BYTES
        half = _MENTIONS_FOR_HALF_CREDIT * math.sqrt(1 + size)
        mentioned = sum(weights[term] * n / (n + half) for term, n in self.mentions.items())
        places = (
            (self._in_file_name, _IN_FILE_NAME),
            (self.in_path - self._in_file_name, _IN_FOLDER),
            (self._declared, _DECLARED),
            (self._identifiers, _IDENTIFIER_DECLARED),
        )
        return mentioned + sum(credit * weights[term] for terms, credit in places for term in terms)

    def answers(self, weights: Mapping[str, float]) -> bool:
        """Whether it has more in common with the topic than a word that any project has."""
        held = {*self.named, *self.mentions}
        if self._identifiers or len(self.named) > 2 or (self._in_file_name and len(held) > 2):
            return True
        return sum(weights[term] for term in held) >= _SHARE_OF_THE_TOPIC * sum(weights.values())

    @cached_property
    def _names(self) -> set[str]:
        data = b"\n" + self.source.text.data
        content = data.lower()
        lines = {start for term in self.mentions for start in _lines_with(term.encode(), content)}
        matches = (_LIKELY_DECLARATION.match(data, start) for start in lines)
        names = (match[1].decode() for match in matches if match)
        return {name for name in names if any(term in name.lower() for term in self.mentions)}

    @cached_property
    def _declared(self) -> set[str]:
        return {each for name in self._names for each in self._topic.stems_in(name)}

    @cached_property
    def _identifiers(self) -> set[str]:
        return {name.lower() for name in self._names if self._topic.names_symbol(name)}


def _lines_with(term: bytes, content: bytes) -> Iterator[int]:
    """The offset of the line end before each."""
    end = 0
    while end >= 0 and (found := content.find(term, end)) >= 0:
        yield content.rfind(b"\n", 0, found)
        end = content.find(b"\n", found)


def _purpose_weight(purpose: Purpose, topic: Topic) -> float:
    is_wanted = {
        Purpose.SOURCE: True,
        Purpose.TEST: topic.is_about_tests,
        Purpose.DOCUMENT: topic.is_about_documents,
    }
    return 1 if is_wanted.get(purpose) else _OFF_TOPIC_WEIGHT


def _symbol_score(
    symbol: Entry, source: Source, topic: Topic, weights: Mapping[str, float]
) -> float:
    own = topic.stems_in(symbol.leaf)
    is_named = topic.names_symbol(symbol.leaf)
    if not (own or is_named):
        return 0
    inherited = topic.stems_in(" ".join(symbol.parts[:-1])) - own
    held = {each for each in topic.stems if symbol.holds(each.encode(), source)} - own - inherited
    fit = min(1, len(own) / max(1, len(split_words(symbol.leaf))))
    score = sum(weights[each] for each in own) * (1 + fit)
    score += sum(weights[each] for each in inherited) + sum(weights[each] for each in held) / 2
    return score + is_named * weights.get(symbol.leaf.lower(), 0) * 2
