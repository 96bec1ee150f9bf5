"""A translation model on CTranslate2, with its tokenizer and its way of being told a language."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.core.threads import cores
from callsift.encode.converted import converted_model, file_digest
from callsift.encode.model_files import Locate, MissingFileError, Source, find_model

MOST_PIECES = 128
_T5_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_T5_LANGUAGES = ("French", "German", "Romanian")
_ADVICE = "or give --translator a CTranslate2 model's folder or a Moses n-best file"


@dataclass(frozen=True)
class _Pieces:
    split: Callable[[str], list[str]]  # with the marks that the model expects around a sentence
    join: Callable[[list[str]], str]
    has: Callable[[str], bool]
    readable: Callable[[str], str]  # what is left of a text without the unknown characters


class Translator:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        config = folder / "config.json"
        self._config = json.loads(config.read_bytes()) if config.exists() else {}
        self.pieces = _pieces(folder, bool(self._config.get("add_source_eos")))
        self._is_t5 = self.pieces.has("<extra_id_0>")
        self.model = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=cores(), intra_threads=1
        )

    def fingerprint(self) -> bytes:
        """Changes whenever the translations would."""
        files = sorted(it for it in self._folder.iterdir() if it.is_file())
        return hashlib.sha256("".join(map(file_digest, files)).encode()).digest()

    def languages(self, asked: Sequence[str]) -> list[str]:
        """The languages to use. A model that has only one gets the name ""."""
        if not self._is_t5:
            return sorted(set(map(self._language_token, asked))) or [""]
        known = self._config.get("languages")
        chosen = sorted({name.strip().title() for name in asked} or known or _T5_LANGUAGES)
        # Asked for a language that it never learned, T5 answers in another one.
        if known and (unknown := [name for name in chosen if name not in known]):
            raise CallsiftError(
                f"--language cannot be {unknown[0]!r}. This model knows {', '.join(sorted(known))}."
            )
        return chosen

    def best(self, text: str, language: str, count: int) -> list[str]:
        """By beam search. Each sentence goes alone, so nothing else can touch its list."""
        prompt = f"translate English to {language}: " if self._is_t5 else ""
        source, opening = self.pieces.split(prompt + text), []
        if len(source) > MOST_PIECES:
            source = [*source[: MOST_PIECES - 1], source[-1]]
        if language.startswith(">>"):
            source.insert(0, language)
        elif language and not self._is_t5:
            opening = [language]
        (result,) = self.model.translate_batch(
            [source],
            [opening] if opening else None,
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=2 * max(len(source), 8),
        )
        return [self.pieces.join(pieces[len(opening) :]) for pieces in result.hypotheses]

    def _language_token(self, name: str) -> str:
        """OPUS-MT reads `>>fra<<` before the source, and NLLB begins its answer with `fra_Latn`."""
        marked = json.dumps(f">>{name}<<")[1:-1].encode()
        if any(marked in it.read_bytes() for it in self._folder.glob("*_vocabulary.*")):
            return f">>{name}<<"
        if "_" in name and self.pieces.has(name):
            return name
        raise CallsiftError(
            f"The model in {self._folder} has no code for the language {name!r}. Give one of its "
            "codes, such as fra or fra_Latn, or leave --language out if it has only one language."
        )


def open_translator(name: str, progress: Progress) -> Translator:
    def read(locate: Locate, source: Source) -> Translator:
        if source == "folder" and (model := locate("model.bin")):
            return _opened(name, partial(Translator, model.parent))
        files = []
        for file in _T5_FILES:
            if (path := locate(file)) is None:
                raise MissingFileError(f"{name} has no {file}. Name a T5 model, {_ADVICE}.")
            files.append(path)

        def write(folder: Path) -> None:
            from callsift.concept.nbest.t5 import convert

            progress(f"Converting {name}, once")
            convert(folder, *files)

        key = hashlib.sha256("".join(map(file_digest, files)).encode()).hexdigest()[:16]
        return _opened(name, partial(converted_model, f"t5-{key}", write, Translator))

    return find_model(name, read, progress, "translator", _ADVICE)


def _opened(name: str, load: Callable[[], Translator]) -> Translator:
    try:
        return load()
    except CallsiftError:
        raise
    except Exception as error:  # The runtime and the tokenizers raise plain exceptions.
        raise CallsiftError(
            f"Cannot load the translator {name} ({error}). Copy it again, or convert it with "
            "CTranslate2's tools: callsift itself converts only the original T5."
        ) from error


def _pieces(folder: Path, adds_end: bool) -> _Pieces:
    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        number = tokenizer.token_to_id
        return _Pieces(
            lambda text: tokenizer.encode(text, add_special_tokens=not adds_end).tokens,
            lambda pieces: tokenizer.decode([it for it in map(number, pieces) if it is not None]),
            lambda piece: number(piece) is not None,
            lambda text: tokenizer.decode(tokenizer.encode(text).ids),
        )
    if (folder / "source.spm").exists():
        source = SentencePieceProcessor(model_file=str(folder / "source.spm"))
        return _Pieces(
            lambda text: source.encode(text, out_type=str) + ["</s>"] * (not adds_end),
            lambda pieces: "".join(pieces).replace("<unk>", "").replace("\u2581", " ").strip(),
            lambda piece: not source.is_unknown(source.piece_to_id(piece)),
            lambda text: source.decode(source.encode(text)),
        )
    raise CallsiftError(
        f"The model in {folder} has no tokenizer. Copy tokenizer.json or source.spm from the "
        "original model into that folder."
    )
