"""What a topic asks about, be it one name or a whole prompt."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from killick.code.names import fold, split_words
from killick.evidence.claims.english import FUNCTION_WORDS, stem

_NAME = re.compile(r"[^\W\d]\w*(?:'[a-z]+)?")
_PATH = re.compile(r"[\w@./-]+")
_NOUN_ENDING = re.compile(r"(?<=\w{3})(?:ation|ion|ing)$")
_DOUBLED = re.compile(r"(?<=\w\w)(\w)\1$")
_ABOUT_BUILDING = re.compile(
    r"(?i)\b(ci|makefile|docker\w*|linters?|linting|dependencies|github actions|packaging"
    r"|(the|our) build|build (system|scripts?|fails?|steps?)"
    r"|(build|compile|install|deploy|release|publish)(ing)? (it|this|the (project|package|app))"
    r"|run(ning)? (the |all )*tests)\b|\b(build|compile|install|deploy)(ing)?\W*$"
)
_ABOUT_EVERYTHING = re.compile(r"(?i)\b(project|repo|repository|codebase|overview|architecture)\b")
_SHORTEST_WORD = 3
_SHORTEST_ABBREVIATION = 4
_MOST_CHARACTERS = 4_000
_MOST_TERMS = 32
_MOST_NAMESAKES = 2


@lru_cache(maxsize=2**14)
def _root(word: str) -> str:
    """A stem cut further, so that "logging" finds `log` and "selection" finds `select`."""
    return _DOUBLED.sub(r"\1", _NOUN_ENDING.sub("", stem(word)))


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(_root, words.split()))


_SMALL_TALK = _stems(
    "actually add anything bug change class code codebase come could explain feature file find fix "
    "function get give go going good great happen hello help hey implement improve instead issue "
    "know let look make maybe mean method more much need new okay other please problem project "
    "really refactor repo repository right same see seem show something sure take tell thank thing "
    "think try understand use used using want way work write wrong yes"
)
_GENERALITIES = _stems("architecture describe layout organised organized overview structure tour")
_TESTS = _stems("test spec")
_DOCUMENTS = _stems("doc docs documentation readme guide")


class Topic:
    def __init__(self, text: str) -> None:
        text = text[:_MOST_CHARACTERS]
        rest = _ABOUT_BUILDING.sub(" ", text)
        names = [name for name in _NAME.findall(rest) if name.lower() not in FUNCTION_WORDS]
        words = (word for name in names for word in split_words(name) if _is_telling(word))
        self.stems = list(dict.fromkeys(map(_root, words)))[:_MOST_TERMS]
        self.identifiers = list(
            dict.fromkeys(name.lower() for name in names if _is_spelled_as_code(name, text))
        )[:_MOST_TERMS]
        self.terms = list(dict.fromkeys((*self.stems, *self.identifiers)))
        openings = (re.escape(each[:_SHORTEST_ABBREVIATION].casefold()) for each in self.stems)
        self._opening = re.compile("|".join(openings))
        """Whatever stands for a stem begins like it. Nearly all names are ruled out by that."""
        self._stems_by_word: dict[str, list[str]] = {}
        self.is_about_building = rest != text
        is_general = _ABOUT_EVERYTHING.search(rest) and _GENERALITIES.issuperset(self.stems)
        self.is_about_everything = bool(is_general) or not text.strip()
        self.is_about_tests = not _TESTS.isdisjoint(self.stems)
        self.is_about_documents = not _DOCUMENTS.isdisjoint(self.stems)
        spellings = (each.rstrip(".") for each in _PATH.findall(text.replace("\\", "/")))
        self._paths = [f"/{each.removeprefix('./')}" for each in spellings if "." in each]
        del self._paths[_MOST_TERMS:]

    def files_among(self, paths: Collection[str]) -> Iterator[str]:
        """The files that it names, by a whole path or by an end that few others share."""
        for spelled in self._paths:
            name = spelled.rpartition("/")[2]
            named = (p for p in paths if p.endswith(name))
            found = [p for p in named if f"/{p}".endswith(spelled) or spelled.endswith(f"/{p}")]
            yield from found if len(found) <= _MOST_NAMESAKES else ()

    def names_symbol(self, name: str) -> bool:
        return name.lower() in self.identifiers

    def stems_in(self, name: str) -> set[str]:
        """Those that a name or a path has a word for. `auth` will do for authentication."""
        folded = fold(name)
        if not (self.stems and self._opening.search(folded.casefold())):
            return set()
        return {each for word in (*split_words(name), folded) for each in self._stems_for(word)}

    def _stems_for(self, word: str) -> list[str]:
        if word not in self._stems_by_word:
            stems = self.stems if self._opening.match(word.casefold()) else ()
            self._stems_by_word[word] = [each for each in stems if _stands_for(word, each)]
        return self._stems_by_word[word]


def _stands_for(word: str, wanted: str) -> bool:
    return _root(word) == wanted or (
        len(word) >= _SHORTEST_ABBREVIATION and wanted.startswith(word)
    )


def _is_telling(word: str) -> bool:
    is_empty = word in FUNCTION_WORDS or _root(word) in _SMALL_TALK
    return len(word) >= _SHORTEST_WORD and not is_empty


def _is_spelled_as_code(name: str, text: str) -> bool:
    is_marked = any(each in text for each in (f"`{name}", f".{name}", f"{name}("))
    return "'" not in name and len(name) >= _SHORTEST_WORD and (is_marked or _is_compound(name))


def _is_compound(name: str) -> bool:
    return len(split_words(name)) > 1
