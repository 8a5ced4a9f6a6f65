"""Sentences that are not in English, of which only a few telling words are known."""

import re

OF_ABSENCE = re.compile(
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


def is_known(sentence: str) -> bool:
    """Whether it may be English, or is in a language of `OF_ABSENCE`."""
    is_plain = all(each.isascii() for each in sentence if each.isalpha())
    return is_plain or _OF_KNOWN_LANGUAGE.search(sentence) is not None
