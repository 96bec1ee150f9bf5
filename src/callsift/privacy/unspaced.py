"""Names and addresses in Chinese, Japanese and Korean, where no space marks a word's end."""

# ruff: noqa: RUF001 (other scripts are meant)

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl

from callsift.privacy import cues, lexicon
from callsift.privacy.marks import Kind
from callsift.privacy.stream import Stream

_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_EASTERN = re.compile("[\u1100-\u11ff\u2e80-\U0010ffff]")  # more than those, and far quicker
_HAN, _KANA, _HANGUL = "\u3400-\u9fff々", "ァ-ヺー", "[가-힣]"
_END = r"(?![\w\[])"
_NUMBER = r"(?:[\d一二三四五六七八九十]+[A-Za-z]?|\[(?:NUMBER|POSTCODE|PHONE|SECRET)\])"
_LEFT_OVER = r"(\[NAME\])(?:\s?\[NAME\])+|(\[SECRET\])[日일]"  # the second after a date of birth
_DICTATED = "[〇零一二三四五六七八九幺]{6,}"
_USUAL_CHINESE = (
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖萧田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢"
    "姚沈钟姜崔谭陆范汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔"
    "汤洪赖張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮蕭蔣葉蘇呂盧鍾譚陸賴]|欧阳|歐陽|司马|上官|诸葛"
)
_USUAL_KOREAN = (
    "[김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민진나엄원]"
)
_NO_KOREAN_NAME = (
    "(?!..[은는을를이가의도]님|고객|선생|사장|기사|회원|손님|상담|주문|배송|이용|이번|이거|이것|이미(?![가-힣])|안녕|오늘"
    "|구매|신청|문의|문제|정말|정보|정확|전화|전에|주소|하나|남편|우리|이름|성함|아니|없|모르|잠시|이상|신규)"
)


class _Patterns:
    """A name is a pattern's last group that matched."""

    def __init__(self, names: list[str], answer: str, address: str) -> None:
        self._told = [re.compile(pattern) for pattern in names]
        self._asked = [*self._told, re.compile(answer)]
        self._address = re.compile(address)

    def masked(self, text: str, asked: bool, names: set[str]) -> str:
        """Adds what it finds to `names`. `asked` is for an answer to a request for one."""
        text = self._address.sub("[ADDRESS]", text)
        for pattern in self._asked if asked else self._told:
            for found in reversed(list(pattern.finditer(text))):
                start, stop = found.span(found.lastindex or 0)
                names.update(it for it in re.split(r"[\s・]", text[start:stop]) if len(it) > 1)
                text = f"{text[:start]}[NAME]{text[stop:]}"
        return text


def mask_unspaced(
    texts: pl.Series, stream: Stream, known: Iterable[tuple[int, str, Kind]]
) -> pl.Series:
    """`texts` are the stream's turns as written. A name is masked throughout its conversation."""
    if stream.text.isascii() or not _EASTERN.search(stream.text):
        return texts
    rows = texts.str.contains(_SCRIPTS).arg_true()
    if rows.is_empty():
        return texts
    said, owners = texts[rows], stream.turns.conversation[rows]
    japanese = np.isin(owners, owners[said.str.contains(r"\p{Hiragana}").to_numpy()])
    korean = said.str.contains(r"\p{Hangul}").to_numpy()
    languages = [(_chinese, _japanese, _korean)[at]() for at in np.where(korean, 2, japanese)]
    names: dict[int, set[str]] = defaultdict(set)
    for owner, word, _ in known:
        if re.fullmatch(f"[{_HAN}{_KANA}가-힣]{{2,}}", word):
            names[owner].add(word)
    own = [names[owner] for owner in owners.tolist()]
    asked = ((stream.asked[rows] & cues.NAME) > 0).tolist()
    found = list(map(_Patterns.masked, languages, said, asked, own))
    masked = pl.Series(map(_without, found, own)).str.replace_all(_DICTATED, "[NUMBER]")
    return texts.scatter(rows, masked.str.replace_all(_LEFT_OVER, "$1$2"))


def _without(text: str, names: set[str]) -> str:
    for name in sorted(names, key=lambda name: (-len(name), name)):
        text = text.replace(name, "[NAME]")
    return text


def _surnames(locale: str, shortest: int = 1) -> str:
    listed = (
        name for name in lexicon.listed(locale, "person", "surnames") if len(name) >= shortest
    )
    return "|".join(sorted(listed, key=lambda name: (-len(name), name)))


@cache
def _chinese() -> _Patterns:
    letter = f"(?![的了吗呢吧啊呀是就不我你您他她们这那在想要请说给帮很没有与跟叫谢])[{_HAN}]"
    name = f"(?:{_surnames('zh')}|{_USUAL_CHINESE})(?:{letter}){{1,2}}"
    usual = f"(?!谢谢|謝謝)(?:{_USUAL_CHINESE})"
    title = "先生|女士|小姐|太太|老师|老師|经理|經理|师傅|医生|同学|阿姨"
    closes = f"(?={_END}|[的说不就是给帮为吗跟和])"
    people = "我是|本人|客服|专员|老公|老婆|丈夫|妻子|儿子|女儿|妈妈|爸爸|朋友|同事"
    people += "|[你您]好[，,]?|谢谢你?[，,]?"
    labels = "名字|姓名|全名|户名|收件人|收货人|联系人"
    place = f"(?:(?![我你您的是在到为给至址寄送请改成了和])[{_HAN}])"
    unit = "号楼|號樓|号|號|弄|栋|棟|幢|座|单元|楼|樓|层|室"
    return _Patterns(
        [
            rf"(?:我叫|叫我|[他她]叫|(?:{labels})[是叫为:： ]+)({name})",
            rf"(?:我姓|免贵姓?|敝姓)([{_HAN}])",
            rf"(?:{people})((?:{usual}(?:{letter}){{1,2}}|[小老]{usual})){closes}",
            rf"(?<![谢感])({usual}(?:{letter}){{0,2}})(?:{title})",
            rf"(?<!\w)({_surnames('zh')})(?:{title})",
            rf"^({usual}(?:{letter}){{1,2}})[，, ]?[你您]好",
        ],
        rf"(?:^|[，,。 ]|[是叫])(?!好的|谢谢|可以|没有)({name})(?={_END}|就|订单|电话|手机)",
        rf"{place}{{2,24}}(?:[路街巷弄村]|大道|胡同|小区|花园|大厦)(?:{_NUMBER}段)?"
        rf" ?{_NUMBER} ?(?:{unit})(?:{place}{{0,8}}{_NUMBER}(?:{unit})|\d+)*",
    )


@cache
def _japanese() -> _Patterns:
    word = f"[{_HAN}{_KANA}]{{1,10}}"
    name = rf"{word}(?:[\s・]{word})?"
    soft = rf"{name}(?:\s?(?![はがのをにでとも])[ぁ-ん]{{2,4}}?[{_HAN}]?)??"
    start = f"(?<![{_HAN}{_KANA}])"
    nobody = "(?<![客皆仕同模多各奥神嬢母父兄姉者員屋社労走子方手主族達])"
    # Looking ahead first spares most words the long list.
    listed = rf"(?={name}\s?(?:様|さ[まん]|くん|ちゃん|です|でご|が[承担対ご]))"
    listed += rf"(?:{_surnames('ja', 2)})(?:\s?{word})?"
    lot = rf"{_NUMBER}(?:(?:丁目|番地?|号|[-－ー−の]){_NUMBER})"
    area = f"[{_HAN}{_KANA}]"
    return _Patterns(
        [
            rf"(?:{start}({soft})|(?<![^、。は\s])((?!私|わたし)[ぁ-ん]{{2,8}}))と(?:申し|もうし)ます",
            rf"{start}({name})と(?:いい|言い)ます",
            rf"{start}(?<![おご])({name}{nobody}|{listed})\s?(?:様(?![子々式])|さま|さん|くん|ちゃん)",
            rf"(?:名前|氏名|名義|名字|宛名)(?:は、?|[:：]\s?)({soft})(?=で|と|{_END})",
            rf"{start}({listed})(?=です|でございます|が(?:承|担当|対応|ご案内))",
        ],
        rf"(?:^|[、。は])(?!了解|承知|大丈夫|以上)({soft})(?=です|でござ|になり|で、|[、。,.!]|$)",
        rf"(?:{start}(?:{area}{{1,12}}|{area}{{0,4}}[ぁ-ん]{{2,4}})[市区町村郡]{area}{{0,16}}\s?"
        rf"(?:{lot}+|{_NUMBER}(?=丁目|番)|\[NUMBER\])(?:丁目|番地?|号)?"
        rf"(?:\s?{area}{{2,20}}\s?{_NUMBER}(?:号室?)?)?)",
    )


@cache
def _korean() -> _Patterns:
    name = f"{_NO_KOREAN_NAME}(?:{_surnames('ko')}){_HANGUL}{{1,2}}?"
    usual = f"{_NO_KOREAN_NAME}{_USUAL_KOREAN}{_HANGUL}{{2}}"
    copula = "입니다|이에요|예요|이?라고|이?고|인데|이?요|이?며|으로"
    people = "저는|상담원|상담사|담당자|남편|아내|아들|딸|친구|사람은|분은|수령인은?"
    area = rf"{_HANGUL}{{1,8}}[시도구군읍면]\s"
    return _Patterns(
        [
            rf"(?:이름|성함|성명|명의)[은는:]\s?({name})(?={copula}|{_END})",
            rf"(?:{people})\s({usual})(?={copula})",
            rf"(?<!\w)({usual})\s?(?:고객님|회원님|선생님|님|씨|상담원|상담사|기사님)",
        ],
        rf"(?:^|[,.]\s?|[네는]\s)(?!네)({name})(?={copula}|{_END})",
        rf"(?<!\w)(?:{area})+{_HANGUL}[\w]{{0,12}}(?:[로길동가리]|거리)\s?(?:지하)?{_NUMBER}"
        rf"(?:번?길\s?{_NUMBER})?(?:-{_NUMBER})?(?:,?\s{_NUMBER}[동호층])*",
    )
