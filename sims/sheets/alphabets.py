"""How unlike a language some text is, which tells the old encodings apart.

General detectors need a page of text, and a card list may have three accented letters in all.
"""

import re
from collections.abc import Callable

_WESTERN = ("áéíóúñü", "àâçéèêëîïôœùûüÿ", "äöüßé", "áàâãçéêíóôõúü", "àèéìíòóúùïüç", "åæøé", "åäöéšž", "áðéíóúýþæö")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áéíóöőúüű", "ăâîşţ", "čćđšž")
_SIGNS = "\xa0\xad’‘“”„«»–—…•·°ºª´×÷±½¼¾²€£¥¢§©®™†‡¿¡№"
_WORD = re.compile(r"[^\W\d_]+")
_CAPITAL_INSIDE = r"(?<=[a-zß-ÿ])[À-ÖØ-ÞŒŠŽŸ]"
_ODD_IN_THE_WEST = re.compile(
    rf"{_CAPITAL_INSIDE}|(?<=\w)[¿¡]|[£¥]\b(?=\D)|(?i:ñ(?![aeiouáéíóú])|œ(?![uidl]))|[À-ÿ]{{4}}"
)
_ODD_IN_RUSSIAN = re.compile(r"(?<=[а-яё])[А-ЯЁ]|(?<=[A-Za-z])[А-я]|[А-я](?=[A-Za-z])|(?i:\b[ьъы]|[аеиоуыэюя][ьъы])")
_RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґў"


def _strays(text: str, letters: str) -> int:
    return sum(not mark.isascii() and mark.lower() not in letters and mark not in _SIGNS for mark in text)


def _western(text: str) -> int:
    # Word by word, since a club's names come from many languages.
    words = sum(min(_strays(word, letters) for letters in _WESTERN) for word in _WORD.findall(text))
    return words + _strays(_WORD.sub("", text), "") + len(_ODD_IN_THE_WEST.findall(text))


def _central(text: str) -> int:
    capitals = sum(
        word[1:] != word[1:].lower() and not word.isupper() for word in _WORD.findall(text) if not word.isascii()
    )
    return (
        min(_strays(text, letters) for letters in _CENTRAL)
        + capitals
        + len(re.findall(r"\w[«»][a-z]|\w[±©®¼½¾]|[©®]\w", text))
    )


def _russian(text: str) -> int:
    letters = re.findall("[а-я]", text.lower())
    too_few_usual = max(len(letters) // 2 - sum(letter in "оеаинтсрвлк" for letter in letters), 0)  # 70% is normal
    return _strays(text, _RUSSIAN) + len(_ODD_IN_RUSSIAN.findall(text)) + too_few_usual


def _japanese(text: str) -> int:
    def is_usual(mark: str) -> bool:
        code = mark.encode("cp932", "ignore")
        return len(code) == 2 and (code < b"\x83\x9f" or b"\x87\x40" <= code < b"\x98\x9f")  # kana and everyday kanji

    inside_a_word = len(re.findall(r"(?<=[a-z])[一-鿿]|[一-鿿](?=[a-z])", text))
    return sum(not mark.isascii() and not is_usual(mark) for mark in text) + inside_a_word


# For each encoding, how many of a text's characters are out of place in its languages. The likelier come first.
ODDITIES: dict[str, Callable[[str], int]] = {
    "cp1252": _western,
    "mac_roman": _western,
    "cp1250": _central,
    "iso8859_2": _central,
    "cp1251": _russian,
    "cp932": _japanese,
    "koi8_r": _russian,
    "cp866": _russian,
    "euc_jp": _japanese,
    "cp852": _central,
}
