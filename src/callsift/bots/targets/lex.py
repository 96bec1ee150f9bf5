"""The zip file that Amazon Lex V2 imports a bot from, laid out as Lex's own exports are."""

import hashlib
import io
import json
import zipfile
from collections.abc import Sequence
from typing import Any

from callsift.bots.languages import REGIONS
from callsift.bots.protocol import Intent, Rules
from callsift.core.errors import CallsiftError
from callsift.text.language_names import NAMES

_BOT = "SupportBot"
_UNUSED = (
    "intentConfirmationSetting intentClosingSetting initialResponseSetting inputContexts "
    "outputContexts kendraConfiguration dialogCodeHook fulfillmentCodeHook"
)


def rules(language: str) -> Rules:
    code, _, region = language.partition("-")
    if not region and code not in REGIONS:
        raise CallsiftError(f"Lex needs a region with --language {code}, as in fi-FI or ca-ES.")
    locale = f"{code}_{region.upper() or REGIONS[code]}"
    is_roomy = locale in ("en_US", "en_GB", "en_AU")
    return Rules(
        "Amazon Lex",
        "Import it on the Bots page of the Lex V2 console.",
        locale,
        intents=999 if is_roomy else 249,  # and the fallback
        phrases_each=1500,
        characters=2_000_000 if is_roomy else 200_000,
        name_characters="a-z0-9",
        rewrites={"@": " at ", r"[^\p{L}\p{M}\p{N}']": " "},
    )


def render(intents: Sequence[Intent], rules: Rules) -> bytes:
    code, _, region = str(rules.language).partition("_")
    folder = f"{_BOT}/BotLocales/{rules.language}"
    files = {
        "Manifest.json": {
            "metaData": {"schemaVersion": "1", "fileFormat": "LexJson", "resourceType": "BOT"}
        },
        f"{_BOT}/Bot.json": _named(_BOT)
        | {
            "version": "DRAFT",
            "dataPrivacy": {"childDirected": False},
            "idleSessionTTLInSeconds": 300,
        },
        f"{folder}/BotLocale.json": {
            "name": f"{NAMES.get(code, code)} ({region})",
            "identifier": rules.language,
            **dict.fromkeys(("version", "description", "voiceSettings")),
            "nluConfidenceThreshold": 0.4,
        },
    }
    for intent in intents:
        files[f"{folder}/Intents/{intent.name}/Intent.json"] = _intent(intent.name) | {
            "description": intent.title[:200],  # the name may have lost its script
            "sampleUtterances": [{"utterance": phrase} for phrase in intent.phrases],
        }
    files[f"{folder}/Intents/FallbackIntent/Intent.json"] = _intent("FallbackIntent") | {
        "identifier": "FALLBCKINT",
        "parentIntentSignature": "AMAZON.FallbackIntent",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, value in files.items():
            # A `ZipInfo` has a fixed date, so the same bot gives the same bytes.
            text = json.dumps(value, ensure_ascii=False)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _named(name: str) -> dict[str, Any]:
    identifier = hashlib.sha256(name.encode()).hexdigest()[:10].upper()
    return {"name": name, "identifier": identifier, "description": None}


def _intent(name: str) -> dict[str, Any]:
    empty = dict.fromkeys(("parentIntentSignature", "sampleUtterances", *_UNUSED.split()))
    return _named(name) | empty | {"slotPriorities": []}
