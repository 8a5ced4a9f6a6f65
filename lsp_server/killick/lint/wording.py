"""What the words around a reference say about it. Only English is read closely."""

import re

from killick.lint import languages, lead_ins
from killick.lint.outline import Leads
from killick.lint.references import Reference

_CODE_SPAN = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;] |。")
_OF_ABSENCE = re.compile(
    r"\b(?:removed|deleted|renamed|replace[ds]|moved|former(?:ly)?|previous(?:ly)?|legacy|old|gone"
    r"|deprecated|retired|obsolete|used to|no longer|was|were|planned|future|todo|optional"
    r"|generated|gitignored|not exist|migrated|refactored|converted|consolidated|superseded|dropped"
    r"|originally|(?:has|have) been|upstream|(?:that|other|another|separate) repo\w*"
    r"|dead|unused|stale|etc|if (?:present|any|needed|it exists)|not yet|to be \w+ed|will be)\b|❌",
    re.IGNORECASE,
)
_OF_REJECTION = re.compile(
    r"\b(?:instead of|rather than|no|not|never|don.t|avoid|re-?(?:create|introduce|add)|bring back"
    r"|resurrect)\b",
    re.IGNORECASE,
)
_OF_REMEDY = re.compile(r"\w.*(?:[,:(—\u2013-] *(?:use|prefer|see)\b|→|->)", re.IGNORECASE)
_OF_SUPPOSITION = re.compile(
    r"\b(?:if|unless|creates?|adds?|generates?|writes?|new|examples?|like|such as|e\.g|defaults? to"
    r"|put|place|saved?|written|created|produces?|outputs?|go(?:es)? (?:in|to|under))\b",
    re.IGNORECASE,
)
_OF_ANY_SUCH = re.compile(r"\b(?:an?|any|each|every|your(?: own)?) [*`]*$", re.IGNORECASE)
_OF_PLANS = re.compile(
    r"^\[ \]|\b(?:future|roadmap|planned|proposed|next steps|examples?|templates?|naming"
    r"|to-?do(?![ -](?!list|item)\w)"  # Not as in "Todo App".
    r"|target (?:\w+ )?(?:architecture|structure|layout)|desired|ideal"
    r"|expected|recommended|suggested|(?:add|creat)(?:e|ing)? (?:an?|new))\b",
    re.IGNORECASE,
)
_OF_OTHERS = re.compile(
    r"\b(?:APIs?|SDKs?|param(?:eter)?s|third.party|external|upstream)\b", re.IGNORECASE
)
_OF_READERS_PROJECT = re.compile(
    r"\b(?:your(?: own)?|(?:user|consumer|customer)(?:.s|s.)|target|consum(?:er|ing)|downstream"
    r"|generated|scaffolded) (?:project|repo|repository|codebase|workspace)s?\b",
    re.IGNORECASE,
)
_OF_INSTALLING = re.compile(r"\binstall(?:s|ed|ing|ation)?\b", re.IGNORECASE)
_AGENTS_FOLDER = re.compile(r"\.(?:agents|claude|codex|cursor|gemini|windsurf)/")
_NO_LEADS = Leads()
_LONGEST_LABEL = 16
_STAND_IN = re.compile(
    r"(?<![a-z])(?i:new|some|specific|example|sample|name|feature|file|module|path|my(?!sql|py)[a-z]+)"
    r"(?![a-z])|Name|Here|YYYY|\[|(?<![^\W_])[NXY]+(?![^\W_])"
)


def may_stand_in(reference: Reference) -> bool:
    """Whether the reader is to put a name in its place, as in `tests/test_specific_file.py`."""
    return _STAND_IN.search(reference.text) is not None


def may_be_planned(reference: Reference) -> bool:
    """Whether it stands in a plan, an example or a recipe for making something."""
    return any(map(_OF_PLANS.search, (*reference.leads.titles, *reference.leads.items)))


def may_be_foreign(reference: Reference) -> bool:
    """Whether it stands under a heading about an API, which may be another party's."""
    return any(map(_OF_OTHERS.search, reference.leads.titles[-2:]))


def may_be_readers(path: Reference, line: str) -> bool:
    """Whether it is told of as a place in the project of someone who uses this one."""
    said = _CODE_SPAN.sub("", " ".join((*path.leads.nearest, line)))
    is_installed = _AGENTS_FOLDER.match(path.meaning) and _OF_INSTALLING.search(said)
    return bool(is_installed or _OF_READERS_PROJECT.search(said))


class Wording:
    """The sentence in which a reference stands, without its code, and what leads up to it."""

    def __init__(self, before: str, after: str, leads: Leads = _NO_LEADS) -> None:
        if before.count("`") % 2:
            before, after = before.rpartition("`")[0], after.partition("`")[2]
        *earlier, self._before = _SENTENCE_END.split(_CODE_SPAN.sub("", before))
        self._after = _SENTENCE_END.split(_CODE_SPAN.sub("", after))[0]
        # Below "Avoid:", an item often goes on to what is right: "Raw sums, use `total`".
        is_remedy = any(map(str.isalpha, "".join(earlier))) or _OF_REMEDY.search(self._before)
        self._leads = _NO_LEADS if is_remedy else leads

    @property
    def may_be_english(self) -> bool:
        """If not, it may well say "planned" or "create" unnoticed."""
        return languages.may_be_english(self._before + self._after)

    @property
    def is_opaque(self) -> bool:
        """Whether it is in another language, and long enough to say anything."""
        return not self.may_be_english and len(self._before + self._after) > _LONGEST_LABEL

    @property
    def rejects(self) -> bool:
        """As in "use `a` instead of `b`"."""
        return _OF_REJECTION.search(self._before) is not None or lead_ins.forbid(self._leads)

    @property
    def supposes(self) -> bool:
        """As in "create `a.py`", "a name like `a.py`" or "with an `a.py`"."""
        return bool(_OF_SUPPOSITION.search(self._before) or _OF_ANY_SUCH.search(self._before))

    @property
    def allows_absence(self) -> bool:
        """Whether it may speak of something that is gone, unwanted or yet to be made."""
        sentence = self._before + self._after
        is_said = _OF_ABSENCE.search(sentence) or languages.OF_ABSENCE.search(sentence)
        return self.rejects or self.supposes or bool(is_said) or lead_ins.allow_absence(self._leads)
