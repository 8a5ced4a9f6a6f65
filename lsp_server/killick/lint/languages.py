"""Sentences that are not in English, of which only a few telling words are known."""

import re

OF_ABSENCE = re.compile(
    # Removed, moved or old; planned or to be made; an example; forbidden.
    r"""删除|移除|废弃|弃用|迁移|重命名|不再|不存在|旧|计划|规划|未来|待|新增|新建|创建|生成|例|禁止|不要
    |刪除|廢棄|計劃|削除|廃止|移行|移動|予定|将来|今後|未実装|未作成|作成|追加|新規
    |삭제|제거|폐기|이동|기존|예정|계획|향후|미구현|생성|추가|신규|예시|예:|금지
    |\b(?:elimina[dt]|borrad|removid|exclu[ií]d|rimoss|supprim|entfernt|gelöscht|silindi|kald\wr\wl
      |удал|устар|antig[ou]|ancien|obsolet|ya\ no|não\ (?:existe|há)|no\ (?:existe|hay)
      |non\ \w+\ più|nicht\ mehr|futur[oa]|geplant|планир|cri(?:ar|e\b)|cre(?:ar|a\b)|cré(?:er|ez)
      |erstell|созда|ejemplo|ej\.|exemplo|ex[.:]|exemple|esempio|beispiel|z\.\ ?b\.|örn|например
      |nunca|jamais)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FOREIGN_WORD = re.compile(
    r"\b(?:de|del|el|la|las|los|una?|uma|que|para|con|por|em|não|les|des|une|est|pour|dans|il|di"
    r"|che|sono|der|das|und|für|mit|ist|het|een|ve|bir|ile|yang|dan|untuk)(?= )"
)


def may_be_english(sentence: str) -> bool:
    is_latin = all(each.isascii() for each in sentence if each.isalpha())
    return is_latin and not _FOREIGN_WORD.search(sentence)
