"""How a claim uses a word: as a name, or as ordinary English."""

from killick.code.languages.table import Role
from killick.evidence import english
from killick.evidence.english import words
from killick.evidence.mentions import Mention

_ROLE_NOUNS = {
    Role.RAISE: words("error exception"),
    Role.BASE: words("base class superclass parent interface mixin trait protocol"),
    Role.DECORATOR: words("decorator annotation attribute"),
    Role.PARAMETER: words(
        "parameter parameters param argument arguments arg option flag keyword kwarg input"
    ),
    Role.CALL: words("function method helper call"),
    Role.KEY: words("key field setting entry variable property"),
}
ROLE_VERBS = {
    Role.RAISE: words("raise raises raised throw throws thrown fails"),
    Role.BASE: words("inherits extends subclass subclasses derives derived implements embeds"),
    Role.DECORATOR: words("decorated annotated wrapped"),
    Role.PARAMETER: words("accepts accept takes take pass passed passing receives"),
    Role.CALL: words("calls called invokes invoked delegates relies"),
    Role.DEFAULT: words("default defaults defaulting defaulted"),
}


def is_denied(mention: Mention) -> bool:
    """ "30, not 50" is no less true when the code loses its 50."""
    return mention.before == "not"


def is_proper(mention: Mention) -> bool:
    """A capital letter that the start of a sentence does not account for."""
    is_first = mention.before in ("", ".", "!", "?", ":")
    return len(mention.text) > 1 and (
        mention.text.isupper() or (mention.text[0].isupper() and not is_first)
    )


def is_labelled(mention: Mention, role: Role) -> bool:
    """ "the timeout argument", "the argument timeout"."""
    nouns = _ROLE_NOUNS.get(role, frozenset())
    is_word = (
        mention.text.lower() not in english.FUNCTION_WORDS or mention.before in english.DETERMINERS
    )
    return (is_word and mention.after in nouns) or (
        mention.before in nouns and stands_as_a_name(mention)
    )


def stands_as_a_name(mention: Mention) -> bool:
    """Whether an ordinary word is used as English uses a name: alone, with no article.

    "It relies on fetch" names something; "the fetch is slow" and "to fetch the page" do not.
    """
    before, after = mention.before, mention.after
    if mention.text.lower() in english.DETERMINERS | english.CONJUNCTIONS | english.AUXILIARIES:
        return not after[:1].isalnum() and before not in english.FUNCTION_WORDS
    if before in english.DETERMINERS or before.endswith("'s") or "-" in (before, after):
        return False
    ends_phrase = after in english.FUNCTION_WORDS - english.DETERMINERS - english.PRONOUNS
    return ends_phrase or not after[:1].isalnum() or after.endswith(("s", "ed", "ly"))
