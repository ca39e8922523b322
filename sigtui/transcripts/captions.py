"""WebVTT and SRT, with speakers in voice tags (Teams) or before a colon (Zoom, WhisperX)."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

from sigtui.transcripts.plain import read_plain
from sigtui.transcripts.talk import Line, Talk, counted, unreadable

_TIMING = re.compile(r"\s*((?:\d+:)?[0-5]?\d:[0-5]?\d[.,]\d+(?:\s*-->\s*|\s|$)){2}")
_TIMING_LIKE = re.compile(r"\s*\d[\d:.,]*\s*-+>|.*-->\s*\d+:\d")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_STYLING = re.compile(r"</?(?:[bciuv]|font|lang|ruby)(?:[. ][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}")


def read_captions(text: str, file: str, named: Sequence[str]) -> Talk:
    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    title = {"vtt": "WebVTT", "srt": "SRT"}[kind]
    cues = _cues(text, file, kind)
    if not any(_VOICE.search(cue) for cue in cues):
        speech = "\n\n".join(map(_unstyled, cues))
        talk = read_plain(speech, file, named, titled=False) if speech else Talk(file, title, [])
        return replace(talk, format=title)
    lines: list[Line] = []
    unvoiced = 0
    for cue in cues:
        before, *voiced = _VOICE.split(cue)
        if _unstyled(before).strip(" \n-"):
            unvoiced += 1
            if lines:
                lines.append(Line(lines[-1].speaker, _unstyled(before)))
        for speaker, speech in zip(voiced[::2], voiced[1::2], strict=True):
            lines.append(Line(html.unescape(speaker), _unstyled(speech)))
    remark = f"{counted(unvoiced, 'cue')} without a speaker given to the last one, if any"
    return Talk(file, title, lines, [remark] if unvoiced else [])


def _cues(text: str, file: str, kind: str) -> list[str]:
    """Each cue's text, in time order."""
    from webvtt import WebVTT
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    lines = [line.strip() for line in text.split("\n")]
    timings = [number for number, line in enumerate(lines, 1) if _TIMING_LIKE.match(line)]
    example = "00:00:01.000 --> 00:00:02.500" if kind == "vtt" else "00:00:01,000 --> 00:00:02,500"
    try:
        first = next(index for index, line in enumerate(lines) if line)
        captions = WebVTT.from_buffer(lines[first:], format=kind).captions
    except (MalformedCaptionError, MalformedFileError, ValueError):
        captions = None
    # The library passes over a cue that it cannot read, and speech would be lost with it.
    if captions is None or len(captions) < len(timings):
        wrong = next((number for number in timings if not _TIMING.match(lines[number - 1])), 1)
        expected = "a WEBVTT line first, and" if kind == "vtt" else "a number above each cue, and"
        raise unreadable(file, wrong, f"captions need {expected} times such as {example}.")
    cues: list[str] = []
    for caption in sorted(captions, key=lambda caption: caption.start_time.to_tuple()):
        cue = caption.raw_text
        # To highlight words, Whisper repeats a cue with each word underlined in turn.
        repeated = cues and "<u>" in cue + cues[-1] and _unstyled(cue) == _unstyled(cues[-1])
        if repeated:
            cues[-1] += "<u></u>"
        else:
            cues.append(cue)
    return cues


def _unstyled(cue: str) -> str:
    return _STYLING.sub("", cue)
