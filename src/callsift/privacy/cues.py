"""The words that ask for a detail, label it or stand beside it."""

import tomllib
from functools import cache
from pathlib import Path

from callsift.privacy.marks import trait
from callsift.privacy.phrases import Phrases

_PHRASES: dict[int, str] = {}


def _cue(phrases: str) -> int:
    bit = trait()
    _PHRASES[bit] = phrases
    return bit


# Each of these both labels a detail and asks for it.
NAME = _cue(
    "your|ur|my|his|her|their|full|first|last|middle|family|given|maiden|what|which|whose|'s|the"
    "|customer|account|a name|names, surname|lastname|firstname|fullname, name please|and|or|on"
    "|for|is|as|:|?, name of the|your host|person|guest|doctor|customer"
    ", spell|spelled|spelt|written, who|whom am i, who|whom do i, account holder"
    ", who is|'s this|calling|speaking, call|address you, mein|ihr|ihren name|namen"
    ", mi|su|tu nombre, mon|votre nom, meu|seu|suo|tuo nome, mijn|uw naam, me llamo|chamo"
    ", ich heiße|heisse, je m ' appelle, mi chiamo, ik heet, меня зовут"
)
USERNAME = _cue(
    "username|usernames|userid|login|gamertag|nickname|benutzername|usuario, my|your handle"
    ", user :"
    ", user|login|screen|display name|id, log|sign in name|as|with, logged|signed in as|with"
)
PASSWORD = _cue(
    "password|passwords|passcode|passphrase|pwd|pw|passwort|kennwort|contraseña|wachtwoord|senha"
    ", pass word|code|phrase, mot de passe, pass :"
)
SECURITY = _cue(
    "security|secret|memorable answer|question|word, maiden, maiden name, my|the answer"
    ", childhood|first pet|school, pet 's name, pet|pets name, name of the|your|my pet"
    ", your favourite|favorite food|colour|color|animal|team|teacher"
)
PIN = _cue(
    "pin|cvv|cvc|cvv2|otp|passcode, security|verification|access|reset|time|digit|sms|the code"
    ", three|3 digit|digits, door|gate|entry|alarm code"
)
BIRTH = _cue("date of birth, birth date|day, birthday|birthdate|dob|born")
POSTCODE = _cue(
    "zip|zipcode|postcode|plz|postleitzahl|eircode, post|postal code, code|código|codigo postal"
)
NUMBER = _cue(
    "account|acct|order|customer|member|membership|policy|booking|confirmation|tracking|case"
    "|ticket|invoice|claim|routing|serial|flight|ride|id|passport|licence|license"
    " number|numbers|no|id|ids|code|#, ref|reference|id|iban|ssn, sort code, social security"
)
CARD = _cue(
    "card number|no, last 4|four, ending, ending|ends in|with, card|one|that|which ends"
    ", digits, long number"
)
PHONE = _cue(
    "phone|telephone|mobile|cell|landline|tel|fax|whatsapp|callback, call|reach|text me|you"
    ", contact|their number"
)
EMAIL = _cue("email|mail, email|mail address|adress, ip|web|mac address")
AT = _cue("at|@")
ADDRESS = _cue(
    "address|adress|addr|adresse|dirección|delivered|shipped|billing|shipping|deliver|located"
    ", live|lives|living|reside|staying at|on|in, moved|moving|ship|sent|send|went|come|go to"
    ", send|ship|mail|sent|post it|them|that|this to, where do|are|should|would|shall"
    ", what|which road|street"
)
ASKING = _cue(
    "?|security|please|need|provide|give|tell|enter|confirm|verify|what|your, can|may|could i|you"
)
# These may stand between a label and its detail.
LINK = _cue(
    "is|was|'s|its|it|be|would|will|should|to|as|of|either|now|number|code|no|ist|es|est|é"
    "|:|=|#|-|\"|'|“|uh|um, on file, i gave, no ., used to"
)
HOLDER = _cue(
    "order|orders|account|accounts|acct|booking|bookings|policy|policies|ticket|invoice|invoices"
    "|case|tracking|confirmation|client|customer|member|purchase|reservation"
)
BANK = _cue("bank|debit|account|acct, sort code")

# Beside a name.
HONORIFIC = _cue(
    "mr|mrs|ms|mx|dr|prof|herr|frau|señor|señora, mr|mrs|ms|mx|dr|prof ., under the name"
    ", in the name of"
)
GREETING = _cue(
    "hi|hello|hey|dear|thanks|thx|welcome|bye|goodbye|sorry|regards|sincerely|cheers|okay|ok|alright"
    "|hola|hallo|bonjour|ciao|gracias|danke|merci, thank you, so|very much"
    ", good morning|afternoon|evening, best wishes, take care"
)
INTRODUCTION = _cue("i am|'m, im, this is, je suis, ich bin, soy")
BEFORE_PERSON = _cue(
    "call me, go|goes|helped|served|signed by"
    ", speak|spoke|spoken|speaking|talk|talked|talking|chat|chatted"
    "|chatting to|with, through|belongs|addressed to, behalf of, according to, name to|from"
    ", wife|husband|partner|son|daughter|mother|mom|mum|father|dad|sister|brother|friend|niece"
    "|nephew|aunt|uncle|cousin|grandma|grandson|granddaughter|boyfriend|girlfriend|fiance|roommate"
    "|neighbor|neighbour|colleague|coworker|boss|manager|supervisor|agent|rep|driver|technician"
    "|doctor|host|miss|sir|madam|monsieur|madame|named|called|ask|asked|tell|told|under|cc|attn"
    ", gift|present for|from, text|add|contact|inform|call|meet|meeting"
)
AFTER_PERSON = _cue(
    "here|speaking|calling|said|says|told|promised|asked|mentioned|helped|called|wrote|who|'s"
    ", and i|me, is my|the name, is my full|first|last name"
)
PARTICLE = _cue(
    "al|bin|da|das|de|del|della|den|der|di|do|dos|du|el|la|le|los|ten|ter|van|von|des|die"
)

# Beside a word that is no person's name.
BEFORE_THING = _cue(
    "the|a|an|my|your|our|their|some|any|no|these|those|new|in|at|on|near|via|into|around|st"
    "|saint|san|santa|fort|lake|mount|port|kings|play|buy|bought|ordered|use|using|visit"
    "|i|we|would|could|can't|don't|please|very|all"
    ", go|going|get|travel|traveling|travelling|fly|flying|flight|flights|trip|ride|train|taxi"
    "|drive|leave|leaving|depart|departing|heading|directions to|from"
)
AFTER_THING = _cue(
    "airport|apartments|bay|cafe|center|centre|clinic|club|college|gallery|guesthouse|heights"
    "|hospital|hotel|inc|inn|llc|lodge|ltd|mall|motel|museum|restaurant|school|station|store"
    "|theater|theatre|university|venue|brand|app|jeans|shirt|shirts|jacket|jackets|boots|shoes"
)
THING = _cue("city|town|where|destination|departure|location|brand|product|item|model|restaurant")

# In and beside numbers.
UNIT = _cue(
    "$|€|£|%|dollar|dollars|bucks|usd|euro|euros|eur|pound|pounds|gbp|yen|rupees|kr|credit|credits"
    "|points|miles|km|kwh|feet|kb|mb|gb|tb|mbps|am|pm|o'clock|hour|hours|hrs|min|mins|minute|minutes"
    "|day|days|week|weeks|month|months|year|years|night|nights|people|guests|star|stars|block"
    "|blocks|times|bedroom|bedrooms|room|rooms|items|percent|steps|degrees|kilometers|kilometres|meters|metres"
)
BEFORE_AMOUNT = _cue(
    "$|€|£|¥|₹|in|since|year|january|february|march|april|may|june|july|august|september|october"
    "|november|december|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec"
)
AMOUNT = _cue("balance|total|price|cost|costs|amount|fee|budget|rent|limit")
STREET = _cue(
    "street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|terrace|crescent|parkway|pkwy|highway|hwy"
    "|plaza|broadway|rue|chemin|calle|avenida|av|rua|viale|piazza|strada|ul|ulica|aleja|plac|apt"
    "|suite|psc|fpo|apo|dpo, po|o box, o . box, p . o"
)
# Everyday words too, so they need more evidence.
WAY = _cue(
    "drive|dr|way|court|ct|place|pl|close|circle|square|row|trail|garden|gardens|grove|loop|alley"
    "|mews|park|hill|hills|heights|walk|path|pike|ridge|view|crossing|creek|cove|manor|junction"
    "|meadow|meadows|green|estate|estates|flat|unit|apartment|studio|floor|box|via|north|south|east"
    "|west|port|lake|village|valley|springs|island|point|bridge|route|parade|marg|nagar"
    "|chowk|cottage|level|al|h|bend|bluff|branch|brook|canyon|causeway|center|centre|corner|corners|crest"
    "|dale|esplanade|expressway|extension|falls|ferry|field|fields|ford|forest|fork|freeway|gate"
    "|gateway|glen|harbor|harbour|haven|hollow|islands|isle|landing|lodge|mall|mill|mills|mount"
    "|mountain|mountains|oval|parks|pass|pines|plains|promenade|quay|ranch|rise|river|run|shore"
    "|shores|spur|station|stream|summit|trace|turnpike|union|vale|ville|vista|wharf|alleyway|fairway|courtyard|largo|praça"
)

# Only other languages have these.
STATING = trait()  # "ich heiße"
TITLE_AFTER = trait()  # "Mehmet Bey"

PHRASES = Phrases(_PHRASES)


@cache
def other_cues() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "words" / "cues.toml").read_text("utf-8"))


@cache
def other_phrases() -> Phrases:
    return Phrases({globals()[name]: phrases for name, phrases in other_cues().items()})
