"""ELAN and Praat TextGrid: picks each speaker's tier, and merges them in time order."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote
from xml.parsers import expat

from sigtui.transcripts.talk import (
    Line,
    Talk,
    identity,
    listed,
    name_parts,
    unreadable,
    vocabulary,
)

_SPEECH = vocabulary(
    "ipu ipus ort ortho orthographic orthography phrase phrases sentence sentences speech text "
    "trans transcript transcription tx txt utt utterance utterances"
)
_WORDS = vocabulary("token tokens word words")
_ANNOTATION = vocabulary(
    "act action actions activity acts code codes coding comment comments emotion event events "
    "gaze gesture gestures gloss glosses gls hand hands intonation ipa laughter lemma mau mor "
    "morph morphemes noise noises nonverbal note notes overlap overlaps pause pauses phase phon "
    "phone phoneme phonemes phones phonetic pitch pos prosody ref remarks segnum silence silences "
    "syllable syllables task tobi tone tones topic topics translation trial trials"
)
# What forced aligners write between words.
_SILENCE = vocabulary("sil sp spn <sil> <p:> <p> <eps> <unk>")
_STRING = re.compile(r'"[^"]*(?:""[^"]*)*"')
_BLANK_LINES = re.compile(r"\n\s*\n")
# The library sets memory aside for any count, and ends the process if there is not enough.
_ABSURD_COUNT = re.compile(r"(?<![\d.])\d{8}")
_TEXTGRID_LINE = re.compile(r'(?:[\w :]+= *)?(?:""|[-+.\de]+)|(?:tiers\? )?<\w+>|\w+ ?\[\d*\]:?|')


@dataclass(frozen=True)
class _Tier:
    name: str
    annotations: list[tuple[float, float, str]]  # Start, end and text.
    participant: str = ""
    kind: str = ""
    dependent: bool = False

    @property
    def owner(self) -> str:
        """The part of the name that is not about what the tier holds: A, in `A - words`."""
        pieces = re.split(r"[\s_@.:()\[\]-]+", self.name)
        return " ".join(
            piece for piece in pieces if piece and piece.lower() not in _SPEECH | _WORDS
        )

    @property
    def rank(self) -> int:
        """How surely this is its owner's speech; 0 if it is not."""
        parts = set(name_parts(self.name))
        if (parts | set(name_parts(self.kind))) & _ANNOTATION:
            return 0
        if self.dependent:
            return 2 if parts & _SPEECH else 1 if parts & _WORDS else 0
        return 5 if parts & _SPEECH else 3 if parts & _WORDS else 4

    @property
    def merit(self) -> tuple[int, bool, int]:
        """Among one speaker's tiers. Codes repeat, and speech varies."""
        variety = sum(map(len, {text for _, _, text in self.annotations}))
        return self.rank, identity(self.owner) == identity(self.participant), variety


def read_elan(text: str, file: str, named: Sequence[str]) -> Talk:
    from rustling.elan import ELAN

    try:
        # Only for the line of a fault, which the ELAN reader does not give.
        expat.ParserCreate("utf-8").Parse(text.lstrip().encode(errors="replace"), True)
        found = ELAN.from_strs([text.lstrip()], parallel=False).tiers()[0]
    except expat.ExpatError as error:
        problem = f"this is not whole XML ({expat.ErrorString(error.code)})."
        raise unreadable(file, error.lineno, f"{problem} Save it again from ELAN.") from None
    except ValueError as error:
        raise unreadable(file, 1, f"this is not an ELAN file ({str(error)[:80]}).") from None
    if "<ANNOTATION_DOCUMENT" not in text:
        raise unreadable(file, 1, "this is XML, but not an ELAN file.")
    tiers = []
    for tier in found.values():
        annotations, start = [], 0.0
        for annotation in tier.annotations:
            # An annotation that is not aligned with the recording follows the one before it.
            start = start if annotation.start_time is None else annotation.start_time / 1000
            annotations.append(
                (start, max(start, (annotation.end_time or 0) / 1000), annotation.value)
            )
        dependent = tier.parent_id is not None
        tiers.append(
            _Tier(tier.id, annotations, tier.participant, tier.linguistic_type_ref, dependent)
        )
    duration = max((end for tier in tiers for _, end, _ in tier.annotations), default=0.0)
    return _merged(tiers, named, Talk(file, "ELAN", [], duration=duration))


def read_textgrid(text: str, file: str, named: Sequence[str]) -> Talk:
    from rustling.textgrid import IntervalTier, TextGrid

    # The library garbles labels that are not ASCII, and stops at a line break in one.
    escaped, strings = _STRING.subn(lambda found: quote(found[0], '" ', errors="replace"), text)
    found = []
    if not _ABSURD_COUNT.search(_STRING.sub("", text)):
        with suppress(ValueError):
            found = TextGrid.from_strs([_BLANK_LINES.sub("\n", escaped)], parallel=False).tiers()[0]
    tiers = [
        _Tier(unquote(tier.name), [(at.xmin, at.xmax, unquote(at.text)) for at in tier.intervals])
        if isinstance(tier, IntervalTier)
        else _Tier(unquote(tier.name), [(0, 0, at.mark) for at in tier.points], kind="events")
        for tier in found
    ]
    # It also reads as many tiers and intervals as the file states, whatever follows them.
    if not tiers or strings > 2 + sum(2 + len(tier.annotations) for tier in tiers):
        raise unreadable(
            file,
            _first_wrong_line(text),
            "this TextGrid is damaged or cut short. Save it again from Praat, as a text file.",
        )
    duration = max(tier.xmax for tier in found)
    return _merged(tiers, named, Talk(file, "TextGrid", [], duration=duration))


def _first_wrong_line(textgrid: str) -> int:
    """Or the last line, if each is sound by itself."""
    lines = _STRING.sub(lambda found: '""' + "\n" * found[0].count("\n"), textgrid.rstrip())
    number = 0
    for number, line in enumerate(lines.split("\n"), 1):
        if not _TEXTGRID_LINE.fullmatch(line.strip()[:100]) or _ABSURD_COUNT.search(line):
            return number
    return number


def _merged(tiers: list[_Tier], named: Sequence[str], talk: Talk) -> Talk:
    tiers = [tier for tier in tiers if any(text.strip() for _, _, text in tier.annotations)]
    spoken = _speakers(tiers, {identity(name) for name in named})
    for speaker, tier in spoken:
        talk.lines += [
            Line(speaker, text, span=(start, end))
            for start, end, text in tier.annotations
            if text.strip() and text.strip() not in _SILENCE
        ]
    talk.lines.sort(key=lambda line: line.span)
    if others := [tier.name for tier in tiers if all(tier is not kept for _, kept in spoken)]:
        talk.remarks.append(f"tiers not read as speech: {listed(others)}")
    return talk


def _speakers(tiers: list[_Tier], named: set[str]) -> list[tuple[str, _Tier]]:
    """One tier for each speaker."""
    chosen = [tier for tier in tiers if identity(tier.name) in named]
    if len(chosen) > 1:
        return [(tier.name, tier) for tier in chosen]
    ranked = [tier for tier in tiers if tier.rank]
    owners = {tuple(name_parts(tier.owner)) for tier in ranked if tier.owner}
    # Some labs put the pair's code in every tier's participant field.
    by_participant = len({identity(tier.participant) for tier in ranked}) > 1
    groups = defaultdict(list)
    for tier in ranked:
        if by_participant and tier.participant.strip():
            groups[identity(tier.participant)].append((tier.participant, tier))
        elif not _extends(tier, owners):
            groups[identity(tier.owner)].append((tier.owner or tier.name, tier))
    spoken = []
    for group in groups.values():
        speaker, best = max(group, key=lambda each: each[1].merit)
        # Praat lets tiers share a name, as when two speakers' grids are merged.
        twins = [tier for _, tier in group if tier.name == best.name]
        for number, tier in enumerate(twins, 1):
            spoken.append((f"{speaker} {number}" if len(twins) > 1 else speaker, tier))
    return spoken


def _extends(tier: _Tier, owners: set[tuple[str, ...]]) -> bool:
    """Whether a tier is named like `Ann-smiles` beside `Ann`. `Child 2` is another child."""
    parts = tuple(name_parts(tier.owner))
    cuts = [(parts[:at], parts[at:]) for at in range(1, len(parts))]
    return any(
        owner in owners and len(rest[0]) > 2 and rest[0].isalpha()
        for first, second in cuts
        for owner, rest in ((first, second), (second, first))
    )
