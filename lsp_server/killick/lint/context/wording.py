"""What the words around and above a reference say about it. English is read most closely."""

import re

from killick.lint.extract.references import Leads, Reference

_CODE_SPAN = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;] |。")
_OF_ABSENCE = re.compile(
    r"\b(?:removed|deleted|renamed|replace[ds]|moved|former(?:ly)?|previous(?:ly)?|legacy|old|gone"
    r"|deprecated|retired|obsolete|used to|no longer|was|were|planned|future|todo|optional"
    r"|gitignored|(?:not|\w+n.t) exist|(?:is|are|currently) missing"
    r"|migrated|refactored|converted|consolidated|superseded|dropped|tried|abandoned|reverted"
    r"|originally|(?:has|have) been|upstream|(?:that|other|another|separate) repo\w*"
    r"|dead|unused|stale|if (?:present|any|needed|it exists)|not yet|to be \w+ed)\b|❌",
    re.IGNORECASE,
)
_OF_LOOSE_TALK = re.compile(r"\b(?:generated|etc|will be)\b", re.IGNORECASE)
_OF_REJECTION = re.compile(
    r"\b(?:instead of|rather than|no|not|never|don.t|avoid|re-?(?:create|introduce|add)|bring back"
    r"|resurrect|in place of|(?:replac|supersed)(?:es|ing)(?=(?:\W|the\b|and\b)*$))\b",
    re.IGNORECASE,
)
_OF_REMEDY = re.compile(r"^\W*\w.*(?:[,:(—\u2013-] *(?:use|prefer|see)\b|→|->)", re.IGNORECASE)
_EARLIER_CLAUSES = re.compile(
    r"""^.*(?:\|  # Another cell of its row.
      | \b(?:if|when|unless)\ +\w[^,]{0,200},
      | \binstead\b(?!\ of)
      | (?:[,:(—\u2013]|\ -)\ *(?=(?:use|prefer|see|call|run|always)\b)
      | (?:[—\u2013]|\ --?\ )(?=\ *\w+\ \w))""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_SUPPOSITION = re.compile(
    r"\b(?:if|unless|creates?|(?<!git )adds?|new|examples?|like|such as|e\.g|put|place"
    r"|go(?:es)? (?:in|to|under))\b",
    re.IGNORECASE,
)
_OF_OUTPUT = re.compile(
    r"\b(?:generates?|writes?|defaults? to|saved?|written|created|produces?|outputs?)\b"
    r"(?!.*\b(?:using|via|from|see)\b)",
    re.IGNORECASE,
)
_POINTS_AT = re.compile(
    r"\b(?:in|to|into|under|from|see|via|through|using|by|update|edit|check|read|run|use|call)"
    r"(?: the)?(?:[\s,*\[]|\band\b)*$",
    re.IGNORECASE,
)
_OF_ANY_SUCH = re.compile(r"\b(?:an?|one|any|each|every|your(?: own)?) [*`]*$", re.IGNORECASE)
_OF_PLANS = re.compile(
    r"^\[ \]|\b(?:future|roadmap|planned|proposed|next steps|follow-ups|debt"
    r"|desired|ideal|recommended|suggested|will (?:replace|become|move)"
    r"|to-?do(?![ -](?!list|item)\w)"  # Not as in "Todo App".
    r"|target (?:\w+ )?(?:architecture|structure|layout))\b",
    re.IGNORECASE,
)
_OF_RECIPES = re.compile(
    r"\b(?:examples?|templates?|naming|expected|(?:add|creat)(?:e|ing)? (?:an?|new))\b",
    re.IGNORECASE,
)
_OF_WHEREABOUTS = re.compile(
    r"\b(?:lives?|located|defined|found|implemented|are|is) (?:in|at|under) \**$", re.IGNORECASE
)
_OF_ADVICE = re.compile(
    r"\b(?:use|prefer|consider|try|should|could|can|may|might|must|needs?)\b", re.IGNORECASE
)
_OF_READERS_PROJECT = re.compile(
    r"\b(?:your(?: own)?|(?:user|consumer|customer)(?:.s|s.)|target|consum(?:er|ing)|downstream"
    r"|generated|scaffolded) (?:project|repo|repository|codebase|workspace)s?\b",
    re.IGNORECASE,
)
_NO_LEADS = Leads()
_LONGEST_LABEL = 16
_REACH = 500
"""In characters. Reading all of a huge line for each of its references would take minutes."""
_STAND_IN = re.compile(
    r"(?<![a-z])(?i:new|some|specific|example|sample|name|feature|file|module|path|script"
    r"|my(?!sql|py)[a-z]+)"
    r"(?![a-z])|Name|Here|Xxx|YYYY|\[|(?<![^\W_])[NXY]+(?![^\W_])"
)
_LEAD_IN_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;]\s|。")
_FORBIDS = re.compile(
    r"""\b(?:never|don.?ts?|(?:do|must|should|what)\ not|avoid|anti.?patterns?|forbidden|prohibited
      |banned|disallowed|not\ allowed|instead\ of)\b
    | ^\W*(?:no|not|bad|wrong|incorrect)\W*$ | [❌🚫⛔] | 禁止|不要|금지
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GUARDS = re.compile(
    r"\b(?:edit(?:ed)?|modif(?:y|ied)|touch(?:ed)?|bypass(?:ed)?|skip|forget)\b", re.IGNORECASE
)
_RECOMMENDS_TOO = re.compile(r"\bdo.?s?\W+(?:and\W+|or\W+|vs\W+)?do(?:n| not)", re.IGNORECASE)
_LEAD_IN_OF_ABSENCE = re.compile(
    r"""\b(?:removed|deleted|deprecated|retired|obsolete|legacy|old|former(?:ly)?|previous(?:ly)?
      |gone|dropped|superseded|replaced|no\ longer|not\ (?:exist|yet)|non.?existent|out\ of\ scope
      |(?:saved?|written|generated|created|placed?|put|go(?:es)?)\ (?:to|in|into|under|at))\b
    | ^\W*(?:was|from|before|missing)\W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FOREIGN_OF_ABSENCE = re.compile(
    # A few telling words of languages other than English.
    # Removed, moved or old; planned or to be made; an example; forbidden or denied.
    r"""删除|移除|废弃|弃用|迁移|重命名|不再|不存在|旧|计划|规划|未来|待|新增|新建|创建|生成|例|禁止|不要
    |刪除|廢棄|計劃|削除|廃止|移行|移動|予定|将来|今後|未実装|未作成|作成|追加|新規
    |삭제|제거|폐기|이동|기존|예정|계획|향후|미구현|생성|추가|신규|예시|예:|금지
    |\b(?:elimina[dt]|borrad|removid|exclu[ií]d|rimoss|supprim|entfernt|gelöscht|silindi|kald\wr\wl
      |удал|устар|antig[ou]|ancien|obsolet|ya\ no|não\ (?:existe|há)|no\ (?:existe|hay)
      |non\ \w+\ più|nicht\ mehr|futur[oa]|geplant|планир|cri(?:ar|e\b)|cre(?:ar|a\b)|cré(?:er|ez)
      |erstell|созда|ejemplo|ej\.|exemplo|ex[.:]|exemple|esempio|beispiel|z\.\ ?b\.|örn|например
      |nunca|jamais|proh?ibid|interdit|verboten|запрещ|evit|évit|vermeid
      |ранее|раньше|вместо|замен|перен|переим|добав)
    |不|没有|沒有|无|無|未|非|勿|避免|已|原|ない|ません|없|않|대신|이전|말\ 것
    |\b(?:не|нет|без|pas|sans|sin|sem|não|non(?!-)|nicht|kein\w*|no\ (?:se|es|usar?))\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OF_KNOWN_LANGUAGE = re.compile(
    # Cyrillic, kana, Chinese characters and Hangul, then the short words of the others.
    r"[\u0400-\u04ff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]"
    r"|\b(?:de|del|el|la|las|los|una?|uma|que|para|con|por|em|les|des|une|est|pour|dans|il|di"
    r"|che|sono|der|das|und|für|mit|ist)(?= )"
)


def may_stand_in(text: str) -> bool:
    """Whether the reader is to put a name in its place, as in `tests/test_specific_file.py`."""
    return _STAND_IN.search(text) is not None


def may_be_planned(reference: Reference) -> bool:
    """Whether it stands in a plan, an example or a recipe for making something."""
    titles = [_CODE_SPAN.sub("", each) for each in reference.leads.titles]
    items = [_CODE_SPAN.sub("", each) for each in reference.leads.items]
    # A project may be called "Shop Template", and an item may describe a file as "mail templates".
    is_recipe = any(map(_OF_RECIPES.search, (*(titles[1:] if titles[2:] else titles), *items[:-1])))
    return is_recipe or any(map(_OF_PLANS.search, (*titles, *items)))


def may_be_readers(path: Reference, line: str) -> bool:
    """Whether it is described as a place in the project of someone who uses this one."""
    said = _CODE_SPAN.sub("", " ".join((*path.leads.nearest, line)))
    return _OF_READERS_PROJECT.search(said) is not None


class Wording:
    """The sentence in which a reference stands, without its code, and what leads up to it."""

    def __init__(self, before: str, after: str, leads: Leads = _NO_LEADS) -> None:
        if before.count("`") % 2:
            before, after = before.rpartition("`")[0], after.partition("`")[2]
        *earlier, self._before = _SENTENCE_END.split(_CODE_SPAN.sub("", before)[-_REACH:])
        self._after = _SENTENCE_END.split(_CODE_SPAN.sub("", after)[:_REACH])[0]
        # Below "Avoid:", an item often goes on to what is right: "Raw sums, use `total`".
        is_remedy = any(map(str.isalpha, "".join(earlier))) or _OF_REMEDY.search(self._before)
        self._leads = _NO_LEADS if is_remedy else leads
        self._clause = _EARLIER_CLAUSES.sub("", self._before)

    @property
    def is_opaque(self) -> bool:
        """Whether it is in an unknown language, and long enough to say "planned" unnoticed."""
        sentence = self._before + self._after
        return len(sentence) > _LONGEST_LABEL and not _is_in_known_language(sentence)

    @property
    def rejects(self) -> bool:
        """As in "use `a` instead of `b`". "Never edit `a`" takes it that there is an `a`."""
        is_against = _OF_REJECTION.search(self._clause) or _leads_forbid(self._leads)
        return bool(is_against) and not _guards(self._clause)

    @property
    def proposes(self) -> bool:
        """As in "create `a.py`" or "a name like `a.py`", but not "add routes to `a.py`"."""
        is_supposed = _OF_SUPPOSITION.search(self._clause) and not _POINTS_AT.search(self._clause)
        return bool(is_supposed or _OF_OUTPUT.search(self._clause))

    @property
    def locates(self) -> bool:
        """As in "the rules live in `rules/`"."""
        return _OF_WHEREABOUTS.search(self._before) is not None and not self.advises

    @property
    def advises(self) -> bool:
        """Advice may be to use something that the project has not used yet."""
        return _OF_ADVICE.search(self._before + self._after) is not None

    @property
    def means_any(self) -> bool:
        """As in "with an `a.py`"."""
        return _OF_ANY_SUCH.search(self._before) is not None

    @property
    def knows_absence(self) -> bool:
        """Whether it speaks of something that is gone, unwanted or yet to be made."""
        sentence = self._before + self._after
        is_said = _OF_ABSENCE.search(sentence) or _FOREIGN_OF_ABSENCE.search(sentence)
        return self.rejects or self.proposes or bool(is_said) or _leads_allow_absence(self._leads)

    @property
    def allows_absence(self) -> bool:
        """Whether it so much as hints at that, which excuses what the project never had."""
        before = self._before
        is_hinted = _OF_SUPPOSITION.search(before) or _OF_LOOSE_TALK.search(before + self._after)
        return self.knows_absence or self.means_any or bool(is_hinted or _OF_OUTPUT.search(before))


def _leads_forbid(leads: Leads) -> bool:
    """As "Never:" and "## Anti-patterns" do, but not "## Dos and don'ts"."""
    bans = filter(_FORBIDS.search, _said(leads))
    return any(not (_RECOMMENDS_TOO.search(each) or _guards(each)) for each in bans)


def _guards(ban: str) -> bool:
    """Whether it protects what it names, as "Do not edit" does."""
    return _GUARDS.search(ban) is not None


def _leads_allow_absence(leads: Leads) -> bool:
    """As "## Deprecated" does, or "Reports go in:"."""
    return any(
        _LEAD_IN_OF_ABSENCE.search(each) or _FOREIGN_OF_ABSENCE.search(each)
        for each in _said(leads)
    )


def _said(leads: Leads) -> list[str]:
    """Only the last sentence of a lead-in introduces what follows."""
    return [_LEAD_IN_SENTENCE_END.split(_CODE_SPAN.sub("", each))[-1] for each in leads.nearest]


def _is_in_known_language(sentence: str) -> bool:
    """Whether it may be English, or is in a language of `_FOREIGN_OF_ABSENCE`."""
    is_plain = all(each.isascii() for each in sentence if each.isalpha())
    return is_plain or _OF_KNOWN_LANGUAGE.search(sentence) is not None
