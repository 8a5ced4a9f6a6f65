"""Which member `x.name` may be when nothing tells the type of `x`: one of the few of that name."""

import re

from killick.code.languages.scoping import EVERY_MEMBER
from killick.code.languages.table import types
from killick.code.meaning.extents import is_class, is_function, is_only_a_type
from killick.code.names import fold, path_of, split_words
from killick.code.purposes import FOREIGN, is_test_only
from killick.code.resolving.modules import any_file_like
from killick.code.resolving.names import symbol_at
from killick.code.source import Symbol
from killick.code.view import View, shared

_MOST_FILES, _MOST_NAMESAKES = 40, 3
_BUILT_IN = types(
    "add append apply at bind call catch clear clone close concat contains copy count decode "
    "delete each encode endswith entries equals error every exec extend filter find flush foreach "
    "format get group has includes index indexof insert into isempty items iter join keys len "
    "length lock lower map match name new next open pop push put read reduce remove replace "
    "reverse search send set setdefault shift size slice some sort splice split start startswith "
    "string strip sub test then tostring trim unlock unwrap update upper value values wait write"
)
"""What the strings, lists, maps and files of most languages can do, folded."""


def members_named(view: View, user: str, name: str) -> list[str]:
    """`user` is the address of the code that uses the member."""
    path, symbol = path_of(user), symbol_at(view, user)
    # In an object constant such as a state store, `get().items` means a sibling member.
    if symbol and (store := symbol.owner) and store.kind == "constant":
        if symbol_at(view, sibling := f"{store.address}.{name}"):
            return [sibling]
        if store.holds(f"{name}:".encode()):
            return [store.address]
    if fold(name) in _BUILT_IN or name.startswith("__") or name == EVERY_MEMBER:
        return []
    found = _namesakes(view, any_file_like(path), name)
    found = tuple(each for each in found if not is_test_only(each, seen_from=path))
    return list(found) if len(found) <= _MOST_NAMESAKES else []


@shared
def _namesakes(view: View, like: str, name: str) -> tuple[str, ...]:
    # Where a member is declared, no dot stands before its name: but for `fun String.slug`, and
    # `app.use = function`.
    word = re.escape(name.encode())
    declared = re.compile(
        rb"%b(?!\w)(?:(?<![\w.]%b)|\s*=\s*(?:async )?function)|fun [^(\n]*\.%b" % ((word,) * 3)
    )
    paths = [
        path for path in view.reachable_holders([name], like)[name] if not FOREIGN.search(path)
    ]
    homes = [path for path, text in view.skim(paths) if declared.search(text.data)]
    sources = filter(None, map(view.source, homes if len(homes) <= _MOST_FILES else ()))
    symbols = (each for source in sources for each in source.by_leaf.get(fold(name), ()))
    return tuple(each.address for each in symbols if each.leaf == name and _may_be_meant(each))


def _may_be_meant(member: Symbol) -> bool:
    """A field of one word, such as `kind`, is too often some library's."""
    if len(member.parts) < 2 or is_class(member) or is_only_a_type(member):
        return False
    if is_function(member):
        return True
    return len(split_words(member.leaf)) > 1 and bool(member.owner and member.owner.kind == "class")
