"""Whether the text presents a name that the code never had as a part of this project."""

import re

from killick.code.names import split_words
from killick.code.source import Symbol
from killick.lint.context.inquiry import Inquiry
from killick.lint.extract.references import Reference, is_spelled_as_code
from killick.lint.extract.spellings import is_program_name
from killick.lint.files import is_auxiliary

_UNLIKE_PRODUCT = re.compile(r"_|^[a-z]{3,}[A-Z][a-z]|(?:[A-Z][a-z]+){3}")
"""Out of backticks, "TypeScript" and "macOS" are spelled like code too."""
_ACCESSOR = re.compile(r"(?:get|set|is|with|to|find)(?=[A-Z_])")
_WRITES_ACCESSORS = (".java", ".kt", ".scala", ".rb", ".php", ".proto")
"""Languages in which members are commonly generated."""
_PART_AFTER = re.compile(
    rb"(?:\(\))?[`*]+ (?:component|class|service|table|model|struct|trait|interface|helper)\b"
)
_PLACED_AFTER = re.compile(rb"(?:\(\))?[`*]*(?: \w+)? (?:\(|in |from |at )[`*\[]*")
_MOST_SIBLINGS = 8


class ExpectedNames:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.resolver = inquiry, inquiry.resolver

    def member_must_exist(self, name: Reference, owners: list[Symbol]) -> bool:
        """As `Cart.addGift` does, where all of `Cart` is the project's own."""
        leaf = name.parts[-1]
        if _ACCESSOR.match(leaf) and any(e.path.endswith(_WRITES_ACCESSORS) for e in owners):
            return False
        is_ours = not all(is_auxiliary(each.path) for each in owners)
        return is_ours and self._is_stated(name, leaf) and not self._has_any_spelling(leaf)

    def must_exist(self, name: Reference) -> bool:
        if name.parts[1:] or not self._is_stated(name, name.meaning):
            return False
        if name.setting != "code" and not _UNLIKE_PRODUCT.search(name.text):
            return False
        signs = (
            self._is_placed_in_our_file,
            self._is_listed_under_our_file,
            self._is_called_a_part,
            self._is_among_ours,
        )
        return any(sign(name) for sign in signs) and not self._has_any_spelling(name.meaning)

    def _is_stated(self, name: Reference, word: str) -> bool:
        # A variable of the environment is often put together, or read by another program.
        is_whole = is_spelled_as_code(word) and not word.isupper() and word == word.strip("_")
        return is_whole and "__" not in word and self.inquiry.is_stated(name)

    def _is_placed_in_our_file(self, name: Reference) -> bool:
        """As in "`add_gift` in `cart.py`", or in the remark on `cart.py` in a list or a tree."""
        line = self.inquiry.line_of(name).encode()
        for path in filter(self._is_our_program, self.inquiry.beside(name, 0, "path")):
            if path.span.start < name.span.start:
                if path.setting == "tree" or self.inquiry.is_subject(path):
                    return True
            elif _PLACED_AFTER.fullmatch(line[name.span.end.column : path.span.start.column]):
                return True
        return False

    def _is_listed_under_our_file(self, name: Reference) -> bool:
        leads = " ".join((*name.leads.titles[-2:], *name.leads.items[:-1]))
        above = (each for each in self.inquiry.named_in(name.file, "path") if each.text in leads)
        return self.inquiry.is_subject(name) and any(map(self._is_our_program, above))

    def _is_our_program(self, path: Reference) -> bool:
        return is_program_name(path.text) and bool(self.resolver.candidates(path))

    def _is_called_a_part(self, name: Reference) -> bool:
        """As in "the `GiftCard` component shows it"."""
        rest = self.inquiry.line_of(name).encode()[name.span.end.column :]
        return _PART_AFTER.match(rest) is not None and not self.inquiry.wording(name).advises

    def _is_among_ours(self, name: Reference) -> bool:
        """Whether the project declares most of the names that it is listed with."""
        if name.setting == "tree":
            return False
        siblings = [each for each in self.inquiry.beside(name, 0) if not each.is_bare_word]
        if is_item := self.inquiry.is_subject(name):
            items = filter(self.inquiry.is_subject, self.inquiry.beside(name, 5))
            siblings = [each for each in items if each.leads.are_beside(name.leads)]
        others = sorted({each.parts for each in siblings} - {name.parts})[:_MOST_SIBLINGS]
        if len(others) < 2:
            return False
        ours = sum(
            (is_item and self.resolver.is_set(each[-1])) or self.resolver.is_surely_declared(each)
            for each in others
        )
        return ours >= max(2, len(others) * 2 / 3)

    def _has_any_spelling(self, word: str) -> bool:
        """Serialisers and the like turn `GiftWrap` into `gift_wrap` or `gift-wrap`."""
        words = split_words(word)
        pascal = "".join(map(str.title, words))
        spellings = {word, pascal, pascal[:1].lower() + pascal[1:], "_".join(words).upper()}
        spellings |= {"_".join(words), "-".join(words)}
        index = self.resolver.index
        return any(self.resolver.has_word(e) or index.modules(e) for e in spellings)
