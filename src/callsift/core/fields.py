"""The fields of an export that callsift understands, under the headers that exports give them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

Field = Literal[
    "queue", "channel", "agent", "customer", "customer_name", "wrap_up", "csat", "transfers"
]

# Each list runs from the surest name to the least sure.
_HEADERS: dict[Field, str] = {
    "queue": """queue queuename skill skillname skillgroup group groupname team teamname department
        departmentname campaign campaignname chatbutton chatorigin inbox queueid skillid groupid
        livechatbuttonid teamassigneeid assignmentgroup warteschlange abteilung fileattente
        filedattente équipe cola equipo fila coda wachtrij очередь 队列 技能组 部门 キュー 部署""",
    "channel": """channel channeltype contactchannel mediatype medium viachannel via origin
        caseorigin kanal canal canale kanaal канал 渠道 チャネル 채널 القناة ערוץ""",
    "agent": """agent agentname agentnames agentfullname assignee assigneename assignedto handledby
        owner ownername ownerfullname operator operatorname advisor advisorname rep repname
        representative agentusername agentid assigneeid adminassigneeid ownerid caseowner
        mitarbeiter bearbeiter conseiller agente atendente operatore medewerker оператор 坐席 客服
        担当者 オペレーター 상담원 الموظف נציג""",
    "customer": """customerid contactid requesterid visitorid clientid memberid enduserid
        livechatvisitorid customernumber accountid customer customeremail requesteremail
        visitoremail requester kundennummer kundenid idclient numéroclient idcliente klantnummer
        客户id 客户编号 顧客id 顧客番号""",
    "customer_name": """customername customerfullname visitorname requestername contactname
        callername clientname endusername customer requester visitor caller client""",
    "wrap_up": """wrapup wrapupcode wrapupname wrapupreason wrapcode disposition dispositioncode
        dispositionname calldisposition reasoncode callreason contactreason reason category
        kontaktgrund anrufgrund kategorie motif catégorie motivo categoría categoria
        分类 カテゴリ""",
    "csat": """csat csatscore csatrating satisfaction satisfactionrating satisfactionscore
        satisfactionratingscore customersatisfaction customersatisfactionrating conversationrating
        rating surveyscore nps npsscore zufriedenheit bewertung satisfacción satisfação
        soddisfazione tevredenheid оценка 满意度 満足度 만족도""",
    "transfers": """transfers transfercount numberoftransfers numtransfers transferred
        wastransferred escalated isescalated""",
}

_SCALE = re.compile(r"[(\[](?:\d+\s*(?:-|\u2013|to)\s*|out of )\d+[)\]]$")  # CSAT (1-5)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, spaces and punctuation, or Salesforce's mark of a custom field."""
    return re.sub(r"__c$|[\W_]", "", normalize("NFKC", name).casefold())


def column_for(field: Field, columns: Iterable[str]) -> str | None:
    """The likeliest of the metadata's columns to hold the field."""
    plain = {key(_SCALE.sub("", name)): name for name in reversed(list(columns))}
    return next((plain[header] for header in _HEADERS[field].split() if header in plain), None)
