"""Plain text: tells speakers' lines from titles, and from speech that runs on to another line."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sigtui.transcripts.labels import (
    Label,
    Typed,
    find_labels,
    is_detail,
    typed_lines,
    without_stamp,
)
from sigtui.transcripts.talk import Line, NotATranscript, Talk, counted, identity, vocabulary

_ROLES = vocabulary(
    "assistant both child experimenter female instructor interviewee interviewer male moderator "
    "participant researcher respondent speaker subject unknown voice"
)
_NAME_PARTICLES = vocabulary("and bin da de del den der di la le van von")
_ASIDE = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")
_SENTENCE_END = tuple('.?!…。？！"”)]-–—')
# Lines that belong to the page or to the program that wrote it.
_FURNITURE = re.compile(
    r"```\w*|#{1,4} .*|Transcribed by .*|.{1,60} (?:started|stopped) transcription"
    r"|\W{0,9}(?:(?:Page|Part|Session|Conversation|Tape) \d+(?: of \d+)?|END|THE END"
    r"|(?=[A-Z]|(?<=[\[(]))(?i:(?:end|start) of (?:the )?"
    r"(?:transcript|recording|interview|audio|tape|file|session|conversation)))\W{0,9}"
)


def read_plain(text: str, file: str, named: Sequence[str], titled: bool = True) -> Talk:
    """`named` are speakers for certain. Captions are not `titled`."""
    lines = typed_lines(text)
    layout = _Layout(lines, named)
    start = layout.first_speech(titled)
    if start is None:
        raise NotATranscript(
            f"{file}, line {text[: len(text) - len(text.lstrip())].count(chr(10)) + 1}: found no "
            "speakers. Begin each turn with a name and a colon or tab, as in 'Ann: hello'. "
            "If this is no transcript, move it, or choose the others with a glob.",
            "corpus",
        )
    turns: list[tuple[str, list[str]]] = []
    remarks: Counter[str] = Counter()
    for index in range(start, len(lines)):
        line, label = lines[index], layout.labels[index]
        if label and (index == start or layout.starts_turn(index, label)):
            turns.append((layout.speaker(label), [layout.speech(label)]))
        elif _FURNITURE.fullmatch(line.text) or (label and layout.is_remark(index, label)):
            remarks["of notes or headings set aside"] += 1
        else:
            turns[-1][1].append(
                line.unstamped if layout.stamped or not line.unstamped else line.text
            )
            if label and not label.tight and label.mark:
                remarks["with a colon or tab read as speech that runs on"] += 1
    if start:
        remarks["above the first speaker set aside"] = start
    return Talk(
        file,
        "plain text",
        [Line(speaker, " ".join(parts)) for speaker, parts in turns],
        [f"{counted(count, 'line')} {what}" for what, count in remarks.items()],
    )


class _Layout:
    """A file's habits, by which each doubtful line is judged."""

    def __init__(self, lines: Sequence[Typed], named: Sequence[str]) -> None:
        self.lines = lines
        self.labels = find_labels(lines)
        found = [label for label in self.labels if label]
        if sum(label.tight for label in found) < len(found) / 2:
            spaced = {label.name for label in found if not label.tight}
            self.labels = [
                None
                if label and label.tight and (label.name not in spaced or line.indent)
                else label
                for line, label in zip(lines, self.labels, strict=True)
            ]
        spellings = Counter(label.name for label in self.labels if label)
        self.known = {identity(name) for name in spellings}
        self.counts = Counter(identity(self.speaker(label)) for label in self.labels if label)
        self.main = {identity(name) for name in named} & self.known
        top = max(self.counts.values(), default=0)
        self.main |= {name for name, count in self.counts.items() if count >= max(3, top / 4)}
        commonest = max(
            spellings, key=lambda name: (not is_detail(name), spellings[name]), default=""
        )
        self.lower_case = commonest.islower()
        self.names = {identity(name) for name in spellings if self._looks_like_name(name)}
        self.main |= {name for name in self.names if self.counts[name] > 1}
        if top > 1:
            self.main.add(identity(commonest))
        self._learn_habits()

    def _learn_habits(self) -> None:
        turns = [
            (index, label)
            for index, label in enumerate(self.labels)
            if label and identity(self.speaker(label)) in self.main
        ]
        firsts = [self.lines[index] for index, _ in turns]
        body = range(turns[0][0] if turns else 0, len(self.lines))

        def usual(flags: Sequence[bool]) -> bool:
            return sum(flags) > 0.7 * len(flags)

        self.indent = max((line.indent for line in firsts), default=0)
        self.width = max((len(self.lines[index].text) for index in body), default=0)
        self.wraps = any(not self.labels[index] for index in body)
        self.paragraphs = usual([line.after_blank for line in firsts[1:]])
        self.tabbed = usual([label.mark == "\t" for _, label in turns])
        self.stamped = usual([line.text != line.unstamped for line in firsts])
        self.punctuated = usual(
            [
                self.lines[after - 1].text.endswith(_SENTENCE_END)
                for _, (after, _) in pairwise(turns)
            ]
        )
        speeches = [label.speech.strip() for _, label in turns]
        self.speech_stamped = usual([without_stamp(speech) != speech for speech in speeches])

    def speaker(self, label: Label) -> str:
        """`Ann (laughing)` is Ann, where Ann also speaks."""
        bare = _ASIDE.sub("", label.name) if label.name.endswith((")", "]")) else label.name
        return bare if identity(bare) in self.known else label.name

    def speech(self, label: Label) -> str:
        return without_stamp(label.speech.strip()) if self.speech_stamped else label.speech

    def first_speech(self, titled: bool) -> int | None:
        """The line on which the talk begins."""
        labelled = [(index, label) for index, label in enumerate(self.labels) if label]
        possible = [
            (index, label)
            for index, label in labelled
            if identity(self.speaker(label)) in self.main | self.names
        ]
        if not possible or not titled:
            return possible[0][0] if possible else None
        details = any(is_detail(label.name) for _, label in labelled[:6])
        start = next(
            (
                place
                for place, (index, label) in enumerate(possible)
                if identity(self.speaker(label)) in self.main
                and not (details and self._names_a_role(index, label))
            ),
            len(possible),
        )
        # A label that never recurs is a title's, unless the talk would lack a partner without it.
        speakers = {identity(self.speaker(label)) for _, label in possible[start:]}
        return possible[max(0, start - max(0, 2 - len(speakers)))][0]

    def _names_a_role(self, index: int, label: Label) -> bool:
        """Whether this is a line such as `Interviewer: Ann Lee`, among a title's details."""
        value = label.speech.strip()
        if not value or value.endswith(_SENTENCE_END) or not _is_capitalised(value):
            return False
        below = range(index + 1, min(index + 4, len(self.lines)))
        if any((other := self.labels[at]) and is_detail(other.name) for at in below):
            return True
        return _is_role(label.name) and any(self.lines[at].after_blank for at in below)

    def starts_turn(self, index: int, label: Label) -> bool:
        name = identity(self.speaker(label))
        line = self.lines[index]
        if name in self.main or (self.stamped and line.text != line.unstamped):
            return True
        if self.tabbed:
            return label.mark == "\t" and line.indent <= self.indent + 1
        return name in self.names and not self._runs_on(index, label)

    def is_remark(self, index: int, label: Label) -> bool:
        return is_detail(label.name) and label.name[0].isupper() and not self._runs_on(index, label)

    def _runs_on(self, index: int, label: Label) -> bool:
        line, above = self.lines[index], self.lines[index - 1]
        if line.indent > self.indent + 1 or (self.paragraphs and not line.after_blank):
            return True
        full = len(above.text) + above.indent + len(line.text.split()[0]) >= max(
            0.9 * self.width, 30
        )
        unfinished = not line.after_blank and not above.text.endswith(_SENTENCE_END)
        return full and unfinished and (self.wraps or self.punctuated or label.name.islower())

    def _looks_like_name(self, name: str) -> bool:
        bare = _ASIDE.sub("", name)
        if is_detail(bare) or not re.search(r"\w", bare):
            return False
        return _is_capitalised(bare) or _is_role(bare) or (self.lower_case and " " not in bare)


def _is_role(name: str) -> bool:
    words = name.lower().split()
    return len(words) <= 2 and not _ROLES.isdisjoint(words)


def _is_capitalised(name: str) -> bool:
    words = [word for word in name.split() if word not in _NAME_PARTICLES]
    return 0 < len(words) <= 4 and not any(word[0].islower() for word in words)
