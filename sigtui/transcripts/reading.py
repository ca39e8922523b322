"""From the parameters that name a corpus to the corpus itself."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from engine.corpus import SYNTHETIC, Corpus, CorpusParameters, Turn
from engine.errors import InputError
from engine.figures import Listing, Page
from sigtui.sheets import read_text
from sigtui.transcripts.summary import Summary


@dataclass(frozen=True)
class Reading:
    corpus: Corpus
    summary: Summary

    def preview(self) -> Page:
        rows = [(talk.name, str(talk.tokens.size)) for talk in self.corpus.conversations]
        text = f"{self.summary.conversations} conversations."
        return Page(text, [Listing("Conversations", ("name", "tokens"), rows)])


def read(parameters: CorpusParameters) -> Reading:
    if parameters.corpus == SYNTHETIC:
        from engine.dyad.synthetic import synthetic_corpus

        corpus = synthetic_corpus()
    else:
        files = sorted(Path(parameters.corpus).glob("*.txt"))
        if not files:
            raise InputError(f"No transcripts in {parameters.corpus}.", "corpus")
        corpus = Corpus.of([(file.stem, _turns(read_text(file))) for file in files])
    summary = Summary(
        conversations=len(corpus.conversations),
        turns=sum(int((talk.tokens == 0).sum()) - 1 for talk in corpus.conversations),
        words=sum(int((talk.tokens != 0).sum()) for talk in corpus.conversations),
        types=len(corpus.vocabulary) - 1,
        fingerprint=corpus.fingerprint,
        synthetic=parameters.corpus == SYNTHETIC,
    )
    return Reading(corpus, summary)


def _turns(text: str) -> list[Turn]:
    lines = re.findall(r"(?m)^([^:\t\n]+)[:\t](.*)", text.lower())
    pair = [label for label, _ in Counter(label for label, _ in lines).most_common(2)]
    said = [(who, re.findall(r"\w+(?:['-]\w+)*", what)) for who, what in lines if who in pair]
    said = [line for line in said if line[1]]
    return [
        Turn(int(who != said[0][0]), [word for _, words in group for word in words])
        for who, group in groupby(said, key=lambda line: line[0])
    ]
