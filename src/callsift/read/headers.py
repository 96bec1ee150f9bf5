"""Which column means what."""

# ruff: noqa: RUF001 (other scripts are meant)

import re
from collections.abc import Iterable
from functools import cache

from callsift.core.errors import CallsiftError
from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.events import FLAGS, SKIP

_SPEAKER = """sprecher absender locuteur interlocuteur expéditeur auteur hablante remitente
    autor falante remetente mittente autore spreker afzender konuşmacı gönderen отправитель
    автор говорящий المتحدث المرسل דובר שולח گوینده فرستنده वक्ता प्रेषक 说话人 說話人 发言人
    发送者 发送方 发送人 發送者 話者 発言者 発話者 送信者 화자 발화자 발신자"""
_NUMBERED = " ".join(
    thing + number
    for thing in ("conversation", "ticket", "case", "chat", "call", "interaction", "incident")
    for number in ("number", "no", "num", "nr", "ref", "reference")
)
# Each list runs from the surest name to the least sure.
_NAMES = {
    "id": f"""conversationid ticketid transcriptid callid chatid interactionid dialogueid
        dialogid convid convoid threadid engagementid messagingsessionid encounterid caseid
        sessionid contactid recordingid {_NUMBERED} conversationsid callsid incidentid
        issuekey gesprächsid gesprächid konversationsid ticketnummer
        vorgangsnummer idconversation iddeconversation idconversación iddeconversación
        idconversacion idconversa iddaconversa idconversazione gespreksid gesprekid görüşmeid
        görüşmeno konuşmaid idдиалога idчата номердиалога номеробращения رقمالمحادثة
        معرفالمحادثة מזההשיחה מספרשיחה شناسهگفتگو बातचीतआईडी 会话id 对话id 會話id 對話id
        会话编号 对话编号 工单号 工单编号 会話id 通話id チャットid チケットid 問い合わせid
        問い合わせ番号 대화id 상담id 상담번호 id conversation gespräch conversación conversa
        conversazione gesprek""",
    "order": """turnnumber turnindex turnno turnnum turnidx turn turnid seq sequence sequencenumber
        messagenumber messageindex linenumber utteranceid index""",
    "tiebreak": "messageid commentid id",
    "speaker": f"""speakerrole speakertype authorrole authortype senderrole sendertype actortype
        participantrole participanttype participantpurpose fromrole fromtype usertype userrole
        role speaker speakerlabel interlocutor sender sentby participant party author actor from
        who iscustomer fromcustomer isagent fromagent direction inbound isinbound incoming
        isincoming rolle rôle rol papel ruolo роль الدور תפקיד نقش भूमिका 角色 役割 역할
        {_SPEAKER}""",
    "name": f"""speakername authorname sendername actorname participantname displayname fromname
        speaker sender sentby author actor participant from who username name speakerid authorid
        senderid participantid actorid userid createdby user createdbyname createdbyfullname
        commentauthor commentcreatedby postedby writtenby {_SPEAKER}""",
    "text": """text utterancetext messagetext messagebody messagecontent utterance body
        plainbody commentbody textbody message content contenttext msg sentence comment
        transcript transcripttext chattranscript calltranscript transcription dialogue dialog
        htmlbody nachricht mensaje texto texte inhalt transkript verlauf contenu contenido
        transcripción mensagem conteúdo transcrição messaggio testo trascrizione bericht tekst
        mesaj metin ileti сообщение текст реплика الرسالة النص رسالة نص הודעה טקסט תוכן پیام متن
        संदेश पाठ 消息内容 对话内容 聊天记录 消息 訊息 内容 內容 文本 発言内容 発話内容 メッセージ
        本文 発言 発話 テキスト 메시지 내용 발화 텍스트""",
    "time": """timestamp sentat senttime entrytime messagetime messagetimestamp clienttimestamp
        start startms startseconds startsec starttimems starttimeseconds offset offsetms time
        messagedate sentdate datesent starttime createdat created createddate datecreated
        datetime ts zeitstempel uhrzeit zeit hora heure horodatage horário ora orario tijd
        tijdstip saat zaman время الوقت שעה זמן زمان समय 发送时间 时间 時間 送信日時 日時 時刻
        시간 일시""",
    "end": "end endms endseconds endsec endtimems endtimeseconds endtime entryendtime",
    "date": """date conversationdate calldate chatdate startdate startedat starttime
        chatstarttime callstarttime conversationstart initiationtimestamp createddate createdat
        createdon created chatstarted callstarted started datecreated createdtime opened
        openedat dateopened datetimeopened datereceived datum fecha data tarih дата التاريخ
        תאריך تاریخ दिनांक तारीख 日期 日付 날짜""",
    "handle": """handle handletime handlingtime totalhandle totalhandletime aht thandle
        handleduration agenthandletime callhandletime chathandletime totalhandlingtime
        bearbeitungszeit tempsdetraitement tiempodegestión tempodeatendimento afhandeltijd
        处理时长 対応時間 처리시간""",
    "duration": """duration callduration chatduration conversationduration totalduration
        calllength chatlength contactduration interactionduration sessionduration dauer
        gesprächsdauer durée duración duração durata duur süre длительность المدة משך مدت अवधि
        时长 通话时长 通話時間 통화시간""",
    "talk": """talktime talk talkduration totaltalk totaltalktime ttalk agentinteractionduration
        agentagentinteractionduration""",
    "hold": """holdtime hold holdduration totalhold totalholdtime theld customerholdduration
        agentcustomerholdduration""",
    "wrap": """acw acwtime acwduration totalacw tacw wraptime wrapuptime wrapupduration wrapduration
        aftercallwork aftercallworktime aftercontactwork aftercontactworktime
        aftercontactworkduration agentaftercontactworkduration wrapup wrap""",
    "label": "labels label intent reason category class topic",
}
_WHOLE = ("handle", "duration", "talk")
_LENGTHS = (*_WHOLE, "hold", "wrap")
_UNITS = {
    "milliseconds": "milliseconds|millis|ms",
    "seconds": "seconds|secs|sec|s|sekunden|sek|secondes|segundos|secondi|seconden|сек|秒|초",
    "minutes": "minutes|mins|min|minuten|minutos|minuti|мин|分钟|分|분",
    "hours": "hours|hrs",
}
_UNIT_SUFFIX = "|".join(_UNITS.values())


def names_for(*meanings: str) -> list[str]:
    return [key(name) for meaning in meanings for name in _NAMES[meaning].split()]


def candidates(columns: Iterable[str], meaning: str) -> list[str]:
    """The columns whose names may have that meaning, the surest first."""
    ranks, keys = _ranks(meaning), {name: _key(name) for name in columns}
    # Reports call one call's time an average. Beside a plain length, it is the queue's or agent's.
    if meaning in _LENGTHS and not any(it in _ranks(of) for it in keys.values() for of in _WHOLE):
        keys = {name: re.sub("^(?:avg|average)", "", it) for name, it in keys.items()}
    return sorted((name for name in keys if keys[name] in ranks), key=lambda it: ranks[keys[it]])


def guess(columns: Iterable[str], meaning: str) -> str | None:
    return next(iter(candidates(columns, meaning)), None)


def _key(name: str) -> str:
    return key(name.replace("#", "number") if name.rstrip().endswith("#") else name)


@cache
def _ranks(meaning: str) -> dict[str, int]:
    units = [word + unit for word in ("", "in") for unit in _UNIT_SUFFIX.split("|")]
    units += ["hhmmss", "hmmss", "mmss"]
    suffixes = ["", *(units if meaning in _LENGTHS else ["utc", "gmt", "local"])]
    names = list(enumerate(names_for(meaning)))
    return {name + suffix: rank for rank, name in reversed(names) for suffix in suffixes}


def names_conversations(column: str) -> bool:
    """Whether it is a conversation's id. A plain `id` may be a turn's."""
    return key(column) != "id" and _key(column) in _ranks("id")


def is_turn_field(name: str, options: ReadOptions) -> bool:
    """Whether a field of a nested turn, or a field within it, may be of use."""
    meanings = ("text", "speaker", "name", "time", "end", "order")
    chosen = (getattr(options, f"{meaning}_column", None) for meaning in meanings)
    is_chosen = key(name) in {key(column) for column in chosen if column}
    return (
        is_chosen or name == SKIP or key(name) in FLAGS or any(guess([name], it) for it in meanings)
    )


def find(source: str, columns: list[str], meaning: str, chosen: str | None) -> str | None:
    """The column that the user chose, or else a guess."""
    if chosen is None:
        return guess(columns, meaning)
    matches = [column for column in columns if key(column) == key(chosen)]
    if not matches:
        raise CallsiftError(
            f"{source} has no column {chosen!r} ({found(columns)}). Check --{meaning}-column."
        )
    return chosen if chosen in matches else matches[0]


def unit_of(name: str) -> str | None:
    """The unit of time that ends a name such as `start_ms`, `startMs` or `Duration (min)`."""
    if name in ("tHandle", "tTalk", "tHeld", "tAcw"):  # Genesys Cloud's metrics
        return "milliseconds"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removesuffix("__c")).lower()
    for unit, spellings in _UNITS.items():
        if re.search(rf"[\W_](?:{spellings})\W*$", words):
            return unit
    return None


def found(columns: list[str]) -> str:
    """Lists the names, unless they may be a customer's words in a table that has no header."""
    known = set(names_for(*_NAMES))
    if any(key(name) in known for name in columns) and not any(map(str.isdigit, columns)):
        shown = [name for name in columns if len(name) <= 40]
    elif all(re.fullmatch(r"[^\W\d][\w-]{0,29}( [\w-]{1,15})?", name) for name in columns):
        shown = columns
    else:
        return "its first row does not look like a header; add one if it is missing"
    return "found: " + (", ".join(shown[:30]) or "none") + (", ..." if shown[30:] else "")
