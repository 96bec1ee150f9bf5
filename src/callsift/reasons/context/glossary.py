"""The vocabulary in any language. In a mixed corpus, terms of one meaning count as one."""

from dataclasses import replace

import numpy as np
import polars as pl

from callsift.core.arrays import Floats, Ints, presence, summing
from callsift.core.corpus import Corpus
from callsift.core.encoder import Encoder
from callsift.reasons.context.counterparts import counterparts
from callsift.reasons.context.languages import Languages
from callsift.reasons.context.vocabulary import Vocabulary, term_rows
from callsift.text.language_names import ENGLISH
from callsift.text.lexicon import is_subject
from callsift.text.proper_names import proper_terms
from callsift.text.tokens import Tokens, positions
from callsift.text.wording import folded, wording

# A term may be missing from a language by chance, or because its subject never comes up there.
_CHANCE, _OWN_SUBJECT = 2, 0.01  # conversations, and a share of them


def fit_vocabulary(
    sample: Corpus, tokens: Tokens, languages: Languages, encoder: Encoder
) -> Vocabulary:
    owners, spoken = sample.owners, languages.of_conversation
    content = _content(tokens, spoken[owners], languages.codes)
    if not spoken.any():
        return Vocabulary.fit(tokens, owners, content, proper_terms(tokens), {})
    names = proper_terms(Tokens.of(sample.turns["text"].filter(spoken[owners] == 0)))
    glossary = _glossary(tokens, owners, spoken, encoder)
    found = Vocabulary.fit(tokens, owners, content, names, glossary)
    return replace(found, rarity=found.rarity * _evenness(found, tokens, owners, spoken))


def _content(tokens: Tokens, spoken: Ints, codes: list[str]) -> pl.Series:
    """For each of `tokens.written`: whether it can be a subject where it is mostly used."""
    content = is_subject(tokens.words)
    if codes == [ENGLISH]:
        return content
    uses = np.zeros((len(content), len(codes)))
    np.add.at(uses, (tokens.ids, spoken[tokens.owners]), 1)
    homes, words = (uses / np.maximum(uses.sum(axis=0), 1)).argmax(axis=1), folded(tokens.written)
    for language, code in enumerate(codes):
        if code != ENGLISH:
            content &= ~(words.is_in(wording(code).fillers) & pl.Series(homes == language))
    return content


def _glossary(tokens: Tokens, owners: Ints, spoken: Ints, encoder: Encoder) -> dict[str, str]:
    # The encoder is shown each term in its commonest spelling.
    kinds = (
        pl.DataFrame({"written": tokens.written, "term": tokens.terms})
        .with_columns(uses=np.bincount(tokens.ids, minlength=len(tokens.written)))
        .sort("uses", "written", descending=True)
        .unique("term", keep="first", maintain_order=True)
    )
    terms = kinds["term"]
    said = term_rows(tokens, positions(tokens.terms, terms)[tokens.ids], len(terms))
    glosses = terms.gather(counterparts(kinds["written"], said, owners, spoken, encoder))
    return {term: gloss for term, gloss in zip(terms, glosses, strict=True) if term != gloss}


def _evenness(vocabulary: Vocabulary, tokens: Tokens, owners: Ints, spoken: Ints) -> Floats:
    """Near 0 for a subject term that is common in one language and missing in another."""
    sizes = np.bincount(spoken)
    used = presence(summing(owners, len(spoken)) @ vocabulary.look_up(tokens).subjects())
    rates = (summing(spoken, len(sizes), 1 / sizes[spoken]) @ used).toarray()
    slack = _OWN_SUBJECT + _CHANCE / sizes[:, None]
    evenness: Floats = ((rates + slack) / (used.mean(axis=0) + slack)).min(axis=0)
    return evenness.astype(np.float32)
