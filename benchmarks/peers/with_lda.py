"""Word LDA as a program: LIBRARY INPUT OUTPUT COUNT."""

import re
import sys
from collections import Counter
from collections.abc import Iterator

from exchange import read_dialogs, write_shares

Shares = list[tuple[int, float]]

LEAST_DIALOGS, MOST_SHARE_OF_DIALOGS = 5, 0.5
LEAST_SHARE = 0.02


def words_of(texts: list[str]) -> list[list[str]]:
    """Frequency stands in for a stop list, and also catches each corpus's own stock phrases."""
    documents = [re.findall(r"[a-z]{3,}", text.lower()) for text in texts]
    seen = Counter(word for words in documents for word in set(words))
    most = MOST_SHARE_OF_DIALOGS * len(texts)
    return [[word for word in words if LEAST_DIALOGS <= seen[word] <= most] for words in documents]


def with_tomotopy(documents: list[list[str]], count: int) -> Iterator[Shares]:
    import tomotopy

    model = tomotopy.LDAModel(k=count, seed=0)
    for words in documents:
        model.add_doc(words)
    model.train(500, workers=2)
    return (list(enumerate(document.get_topic_dist())) for document in model.docs)


def with_gensim(documents: list[list[str]], count: int) -> Iterator[Shares]:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    vocabulary = Dictionary(documents)
    bags = [vocabulary.doc2bow(words) for words in documents]
    model = LdaModel(bags, count, vocabulary, passes=5, eval_every=None, random_state=0)
    return (model.get_document_topics(bag) for bag in bags)


if __name__ == "__main__":
    library, source, target, topics = sys.argv[1:]
    dialogs = read_dialogs(source)
    pairs = zip(dialogs, words_of(list(dialogs.values())), strict=True)
    kept = {key: words for key, words in pairs if words}
    fit = {"tomotopy": with_tomotopy, "gensim": with_gensim}[library]
    found = dict(zip(kept, fit(list(kept.values()), int(topics)), strict=True))
    rows: list[tuple[str, int, float]] = []
    for key in dialogs:
        shares = [pair for pair in found.get(key, []) if pair[1] >= LEAST_SHARE] or [(-1, 1.0)]
        rows += [(key, topic, float(share)) for topic, share in shares]
    write_shares(target, rows)
