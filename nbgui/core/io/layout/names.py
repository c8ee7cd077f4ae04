"""Column names: making them, matching them, and what they hint at."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

_CLASS = r"(class(es)?|labels?|target|y|类别|類別|标签|標籤|分类|分類|类标|类标签|类别标签|目标)( ?\d)?"
_LIKELY_CLASS = (
    r"(.* )?(labels?|target|outcome|result|species|variety|diagnosis|sentiment|polarity|decision|play)"
    r"|category|(class|label|target) (name|id)|.*(标签|標籤|结果|結果|情感|品种|诊断|输出)"
)
_OUTCOME = (
    r"(.* )?(is)?(surviv|churn|attrit|fraud|spam|exited|approved|defaulted|cancell?ed|readmitted).*"
    r"|.*(流失|欺诈|违约|离职).*"
)
_KIND_OF_THING = r".* (class(es)?|category)|.*(类别|類別|分类)"
_STATUS = r"(.* )?status|.*(状态|狀態)"
_ID = (
    r"(.* )?(id|uuid|guid)|id .*|no|nr|#|index|idx|key|serial|row( ?(names?|num|number|no))?|unnamed 0|s no"
    r"|(serial|sample|case|record|order|ticket|account|customer|phone|student|invoice|sl|sr)( code)? (no|nr|num|number)"
    r"|(user|customer|passenger|patient|row|item)id|phone|e ?mail"
    r"|.*(编号|編號|序号|序號|学号|工号|单号|账号|卡号|证号|号码|手机号|编码|[^a-z]id)"
)
_CODE = r"(.* )?(zip|zipcode|postcode|code)|.*(邮编|代码|代号)"
_PERSON = r"((first|last|full|user|customer|student|patient) ?)?name|surname|姓名|名字"
_TEXT = (
    r"(.* )?(text|review|comment|message|content|body|title|description|sentence|tweet|document|feedback|sms)s?"
    r"|.*(文本|内容|內容|评论|評論|标题|標題|正文|短信|留言|描述|句子)"
)
_COMMENT = (
    r"(.* )?(text|review|comment|message|sentence|tweet|feedback|sms)s?"
    r"|.*(文本|评论|評論|正文|短信|留言|句子|评语|反馈|意见)(内容)?"
)
_DATE = r"(.* )?(date|datetime|timestamp|dob|birthday|created|updated)( .*)?|.*(日期|生日)"
_DATED_EVENT = (
    rf"{_DATE}|(.* )?[a-z]+(ed|en) on|day|born|joined|hired|admitted|discharged|deadline|expiry"
    r"|.*(到期|交易|入职|出生|注册)日"
)
_TIME = r"(.* )?(time|when)( .*)?|.* at|.*(时间|時間|时刻).*"
_PERIOD = r"(.* )?(year|yr|month|day|weekday|quarter)|.*(年份|年度|月份|季度)|年|月|日"
_WHO = (
    "patient|pat|customer|cust|client|user|person|student|pupil|member|employee|emp|participant|respondent|household"
    "|child|donor|visitor|borrower|buyer|subscriber|player|driver|reviewer|rater|worker|applicant|guest|subject|subj"
    "|sub|speaker|account|acct|family|animal|mouse|rat|individual|session|device|case|sample"
    "|患者|病人|病患|客户|客戶|顾客|用户|用戶|会员|會員|学生|學生|员工|員工|人员|被试|受试者|受访者|买家|家庭|借款人|账户|样本"
)
_PERSON_CODE = (
    rf"(.* |.*[^ -~])?({_WHO}) ?(id|no|nr|nbr|num|number|code|key|uid|uuid|#)|(id )?({_WHO})"
    rf"|.*({_WHO}) ?(编号|編號|号|號|编码|代码)"
    r"|id|pid|uid|mrn|usubjid|openid|编号|編號|学号|學號|工号|病历号|病案号|住院号|身份证号?码?|账号|卡号"
)
_REMARK = r"(.* )?(remark|note|comment|memo)s?|.*(备注|備註|附注|附言|说明)"
_DURATION = r"(.* )?(duration|dur|length|elapsed|lap|pace|runtime|mm ?ss)( .*)?|.*(时长|時長|用时|耗时|配速).*"
_GENERATED = re.compile(r"Column \d+")


def _hint(pattern: str) -> Callable[[str], bool]:
    """Make a test of a name. Its pattern is compiled on first use, since most jobs need only a few of them."""
    compiled = cache(lambda: re.compile(pattern))
    return lambda name: compiled().fullmatch(_words(name[:100])) is not None


names_the_class = _hint(_CLASS)
names_a_likely_class = _hint(_LIKELY_CLASS)
names_an_outcome = _hint(_OUTCOME)
may_name_the_class = _hint("|".join((_CLASS, _LIKELY_CLASS, _OUTCOME, _KIND_OF_THING)))
names_a_status = _hint(_STATUS)
names_an_id = _hint(_ID)
names_a_code = _hint(_CODE)
names_a_person = _hint(_PERSON)
names_text = _hint(_TEXT)
names_a_comment = _hint(_COMMENT)
names_a_date = _hint(_DATED_EVENT)
names_a_time = _hint(_TIME)
names_a_period = _hint(_PERIOD)
may_name_a_person = _hint(_PERSON_CODE)
names_a_remark = _hint(_REMARK)
names_a_duration = _hint(_DURATION)


def is_usual_heading(cell: str) -> bool:
    short = len(cell) <= 20 and len(cell.split()) <= 2 and cell.strip().lower() not in ("y", "no", "spam")
    return short and any(hint(cell) for hint in (names_the_class, names_an_id, names_text, _hint(_DATE)))


def is_generated(name: str) -> bool:
    return _GENERATED.fullmatch(name) is not None


def column_names(headings: Sequence[str]) -> list[str]:
    """A distinct name for each heading: "Column 3" for a blank one, "size (2)" for the second "size"."""
    plain = [" ".join(unicodedata.normalize("NFC", heading).replace("\ufeff", "").split()) for heading in headings]
    reserved, copies = set(plain), dict[str, int]()
    names = []
    for index, typed in enumerate(plain, 1):
        name = base = typed or f"Column {index}"
        copy = copies.get(base, 0) + 1
        if copy > 1 or (not typed and base in reserved):
            copy = max(copy, 2)
            while (name := f"{base} ({copy})") in reserved:
                copy += 1
        copies[base] = copy
        reserved.add(name)
        names.append(name)
    return names


def matched(wanted: Iterable[str], present: Iterable[str]) -> dict[str, str]:
    """Match wanted names to present ones: exactly, then ignoring case and spaces, then punctuation too."""
    pairs: dict[str, str] = {}
    wanted, free = list(wanted), list(present)
    for key in (str, _without_spaces, name_key):
        holders: dict[str, str] = {}
        for name in free:
            holders.setdefault(key(name), name)
        for name in wanted:
            if key(name) in holders:
                pairs[name] = holders.pop(key(name))
        used = set(pairs.values())
        wanted, free = [name for name in wanted if name not in pairs], [name for name in free if name not in used]
        if not wanted:
            break
    return pairs


def name_key(name: str) -> str:
    return re.sub(r'[_.\-]|^="|"$', "", _without_spaces(name)) or name


def _without_spaces(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


@lru_cache(maxsize=2**16)
def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\-]", " ", unicodedata.normalize("NFKC", name))
    return " ".join(spaced.lower().split())
