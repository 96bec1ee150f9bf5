"""What a speaker's label says by itself."""

# ruff: noqa: RUF001 (other scripts are meant)

import re
from functools import lru_cache
from unicodedata import category

from callsift.core.fields import key

# Those after the bar count only as a whole label: `Team Lead` is no customer.
_WORDS = {
    "bot": """bot chatbot voicebot ivr virtual automated robot virtuel virtuale virtueller robô бот
        робот بوت الآلي בוט ربات बॉट 机器人 機器人 智能客服 自动回复 ボット 自動応答 챗봇
        | virtualagent virtualassistant automatedagent custombot aiagent aiassistant ai system
        systemmessage trigger automation système sistema systeem sistem система النظام מערכת سیستم
        系统 系統 系统消息 システム 시스템 봇""",
    "agent": """agent admin rep representative operator advisor adviser support supervisor csr
        staff service care helpdesk specialist associate consultant technician doctor nurse
        agente operador asesor atendente berater conseiller conseillère beraterin agentin
        kundenservice kundendienst kundenberater kundenberaterin kundenbetreuer opérateur
        opératrice téléconseiller operadora asesora soporte atención servicio suporte
        atendimento operatore operatrice assistenza servizio consulente klantenservice adviseur
        temsilci temsilcisi operatör destek hizmetleri konsultant doradca оператор агент
        консультант поддержка поддержки специалист сотрудник менеджер موظف الموظف موظفة الموظفة
        وكيل الوكيل ممثل الدعم خدمة נציג נציגה הנציג הנציגה שירות תמיכה מוקדן מוקדנית پشتیبان
        پشتیبانی اپراتور کارشناس एजेंट प्रतिनिधि सहायता सेवा 客服 坐席 座席 专员 專員 客户服务
        客戶服務 客户经理 商家 卖家 オペレーター オペレータ 担当者 担当 サポート スタッフ
        エージェント 窓口 상담원 상담사 고객센터 직원 เจ้าหน้าที่ | internal outbound outgoing
        supportagent humanagent liveagent customerservice customersupport assistant gpt teammate
        employee mitarbeiter mitarbeiterin medewerker medewerkster petugas agen
        müşteritemsilcisi müşterihizmetleri serviceclient خدمةالعملاء שירותלקוחות""",
    "customer": """customer cust caller client user visitor guest requester consumer patient
        cliente kunde kundin klant usuario clienta usuaria usuário utilisateur visiteur
        visitante utente besucher nutzer bezoeker gebruiker müşteri kullanıcı ziyaretçi klient
        kund asiakas pelanggan клиент клієнт пользователь абонент покупатель посетитель عميل
        العميل عميلة العميلة زبون الزبون المتصل المستخدم الزائر לקוח לקוחה הלקוח הלקוחה משתמש
        مشتری کاربر ग्राहक उपयोगकर्ता 客户 客戶 顾客 顧客 用户 用戶 访客 訪客 买家 客人 お客様
        お客さま お客 ユーザー カスタマー 利用者 고객 사용자 ลูกค้า | enduser webuser contact lead
        external inbound incoming human member shopper buyer passenger anrufer anruferin
        appelant beller""",
}
_WHOLE = {key(it): role for role, words in _WORDS.items() for it in words.replace("|", "").split()}
_PARTS = {role: set(map(key, words.partition("|")[0].split())) for role, words in _WORDS.items()}
# In these scripts no space parts the role from the name: 客服小王.
_GLUED = re.compile(
    "|".join(
        word
        for word in sorted(set().union(*_PARTS.values()), key=lambda word: (-len(word), word))
        if word >= "\u3040"
    )
)
_ANONYMOUS = re.compile(
    r"(?:speaker|spk|person|participant|party|channel|ch|s|p|sprecher|locuteur|hablante"
    r"|spreker|спикер|المتحدث|דובר|说话人|說話人|发言人|話者|화자)?[0-9]{1,3}"
    r"|(?:speaker|person|participant|sprecher|说话人|話者)?[a-z]|unknown(?:speaker)?"
)
_NO_NAMES = ("Web", "End", "Live", "Team", "العملاء", "לקוחות", "在线", "人工", "님")
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_A-Z]|[\u0300-\u036f\u0900-\u0963])+|[A-Z]+(?![a-z])")


def is_role_word(label: str) -> bool:
    return key(label).rstrip("0123456789") in _WHOLE


def is_anonymous(label: str) -> bool:
    """Such as `Speaker 0` or `B`, which stand for someone else in each conversation."""
    return bool(_ANONYMOUS.fullmatch(key(label)))


@lru_cache(maxsize=2**16)
def role_of(label: str) -> str | None:
    """For `Agent`, `Visitor 81`, `Web User 5f2c` and `Mira (Support)`; not for a bare name."""
    if role := _WHOLE.get(key(label).rstrip("0123456789")):
        return role
    label = label.partition("@")[0]
    words = {*map(key, _WORD.findall(label)), *_GLUED.findall(label)}
    return next((role for role, parts in _PARTS.items() if not parts.isdisjoint(words)), None)


def name_in(label: str) -> str | None:
    """The part of a label that is somebody's name, if there is one."""
    if is_role_word(label) or is_anonymous(label):
        return None
    if not role_of(label):
        return label if re.search(r"[^\W\d_]{2}", label) and not _is_code(label) else None
    words = re.findall(r"[^\s()\[\],:|（）【】・-]+", _GLUED.sub(" ", label))
    own = [it for it in words if not it[0].islower() and _is_letters(it) and not role_of(it)]
    return " ".join(word for word in own if word not in _NO_NAMES) or None


def _is_letters(word: str) -> bool:
    return all(category(character)[0] in "LM" for character in word)


def _is_code(label: str) -> bool:
    """An id, or what a vendor has left of a name, such as [PII]."""
    return label.startswith("[") or ("@" not in label and sum(map(str.isdigit, label)) > 4)
