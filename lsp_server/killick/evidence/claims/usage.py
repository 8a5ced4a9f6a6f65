"""How a claim uses a word: as a name or as ordinary English, asserted or denied."""

import re
from collections.abc import Iterable, Sequence

from killick.code.languages.table import Role
from killick.evidence.claims import english
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.english import words
from killick.evidence.claims.mentions import Mention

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
_CONTRASTS = re.compile(
    r"\b(?:not|instead of|rather than|in place of|unlike|no|without)(?: an?| the)?\W*$",
    re.IGNORECASE,
)
_PAST = words("was were had took previously formerly originally former")
_CHANGES = words("replaced replaces removed dropped renamed")
_DISOWNED = re.compile(
    r"(?:\w+ )?(?:(?:is|are) (?:not|never|no longer|gone)|isn't|aren't"
    r"|(?:was|were|has been|have been) (?:replaced|removed|dropped|renamed))\b"
)
_NEARBY = 4
_VERB_NEGATIONS = english.NEGATIONS - words("no none without")
_SUPPOSITIONS = words(
    "about approximately around assuming could e.g given giving like might often pass passed "
    "passing roughly say setting should sometimes such typically usually want would"
)
_ORDERS = words("call consider don't keep make never please prefer set try use with")
_ASIDES = re.compile(r"\b(?:e\.g|example|for instance|such as|todo)\b[^;]*$", re.IGNORECASE)
_UNEQUAL = re.compile(r"(?:(?:<|(?<![-=])>|!=|[~≈≠≤≥])=?|\bbut)[\s`\"']*$")
_TIME_WORDS = english.telling_stems(
    words(
        "age backoff days deadline delay duration expiry expires hours interval lifetime ms "
        "millis milliseconds minutes pause period seconds secs sleep time timeout ttl wait"
    )
)
_TIME_UNITS = words(
    "ms milliseconds s sec second seconds min minute minutes h hour hours day days week weeks"
)


def plain_words(mentions: Iterable[Mention]) -> list[str]:
    names = (each for each in mentions if each.kind == "name" and not each.is_code)
    return [each.text.lower() for each in names if each.text != "None"]


def words_before(claim: Claim, mention: Mention) -> list[str]:
    """The ordinary words that lead up to it in its clause."""
    return plain_words(each for each in claim.clause_of(mention) if each.end <= mention.start)


def has_cue(mentions: Iterable[Mention], role: Role) -> bool:
    """Whether these words speak of a role, as "throws" does of an error."""
    return not ROLE_VERBS.get(role, frozenset()).isdisjoint(plain_words(mentions))


def is_condition(clause: Sequence[Mention]) -> bool:
    return not english.CONDITIONS.isdisjoint(plain_words(clause[:1]))


def is_contrasted(claim: Claim, mention: Mention) -> bool:
    """Whether it is what the claim rules out, as the 50 of "30, not 50" is."""
    return _CONTRASTS.search(claim.text, 0, mention.start) is not None


def could_measure(number: Mention, name: str) -> bool:
    """Whether a number can be the value of a name: "5 seconds" is no value of `retries`."""
    if not name or not number.after.isalpha() or number.after in english.FUNCTION_WORDS:
        return True
    is_time = not _TIME_WORDS.isdisjoint(english.telling_stems([name]))
    return is_time == (number.after in _TIME_UNITS)


def is_asserted(claim: Claim, mention: Mention) -> bool:
    """Whether it is said of the present code, and not denied or put in the past."""
    clause = claim.clause_of(mention)
    before = words_before(claim, mention)
    after = " ".join(plain_words(each for each in clause if each.start >= mention.end))
    if is_contrasted(claim, mention) or _DISOWNED.match(after):
        return False
    if _is_past(mention, before[-_NEARBY:], after):
        return False
    # "If you don't pass it" and "don't drop it" deny nothing.
    if is_condition(clause) or before[:1] in (["don't"], ["do"]):
        return True
    is_negated = "no longer" in " ".join(before) or _VERB_NEGATIONS & {*before[-_NEARBY:]}
    return not is_negated or _is_limit(mention, before)


def is_stated_flatly(claim: Claim, mention: Mention) -> bool:
    """Whether it is asserted, and not in a condition, an example, an estimate or some advice."""
    clause, before = claim.clause_of(mention), words_before(claim, mention)
    said = plain_words(clause)
    return is_asserted(claim, mention) and not (
        is_condition(clause)
        or (_VERB_NEGATIONS.intersection(said) and not _is_limit(mention, before))
        or _PAST.intersection(said)
        or _SUPPOSITIONS.intersection(before)
        or _ORDERS.intersection(plain_words(clause[:1]))
        or _ASIDES.search(claim.text, 0, mention.start)
    )


def gives_exactly(claim: Claim, value: str) -> bool:
    """Whether code that has this value bears the claim out. In doubt it does not."""
    mentions = claim.giving(value) or [each for each in claim.mentions if each.text == value]
    return all(_is_stated_exactly(claim, each) for each in mentions)


def _is_stated_exactly(claim: Claim, mention: Mention) -> bool:
    if not is_stated_flatly(claim, mention) or _UNEQUAL.search(claim.text, 0, mention.start):
        return False
    # "Never more than 30" takes 30 in, and "more than 30" leaves it out.
    if mention.before in english.COMPARISONS:
        return _negations(words_before(claim, mention)) == 1
    # A negation may stand clauses ahead: "No longer so: it is 30".
    ahead = plain_words(each for each in claim.names if each.end <= mention.start)
    said = plain_words(claim.clause_of(mention))
    return not _negations([*ahead, *said]) and english.COMPARISONS.isdisjoint(said)


def _negations(said: list[str]) -> int:
    """A curly apostrophe parts "isn't" into "isn" and "t"."""
    return sum(word in english.NEGATIONS or word.endswith("n't") or word == "t" for word in said)


def _is_limit(mention: Mention, before: list[str]) -> bool:
    """Whether it is a bound, which a negation does not deny: "never above 30"."""
    is_a_number = mention.kind == "number" or mention.text.lower() in english.NUMBERS
    return is_a_number and not english.BOUNDS.isdisjoint(before)


def _is_past(mention: Mention, before: list[str], after: str) -> bool:
    if "now" in before:
        return False
    if mention.before == "from":
        return "to" in after.split()[:2] or not words("up down").isdisjoint(before)
    if "used to" in " ".join(before):
        return True
    # What it "was raised to" or "replaced by" is what it is now.
    if mention.before in ("to", "with", "by") and any(word.endswith("ed") for word in before):
        return "defaulted" in before
    return mention.before in _CHANGES or not _PAST.isdisjoint(before[-2:])


def is_proper(mention: Mention) -> bool:
    """A capital letter that the start of a sentence does not account for."""
    is_first = mention.before in ("", ".", "!", "?", ":")
    text = mention.text
    return len(text) > 1 and (text.isupper() or (text[0].isupper() and not is_first))


def is_labelled(mention: Mention, role: Role) -> bool:
    """Whether a noun beside it gives its role, as in "the timeout argument"."""
    nouns = _ROLE_NOUNS.get(role, frozenset())
    if mention.before in nouns and stands_as_a_name(mention):
        return True
    is_filler = mention.text.lower() in english.FUNCTION_WORDS
    return mention.after in nouns and (not is_filler or mention.before in english.DETERMINERS)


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
