"""CHAT, the format of CHILDES and TalkBank."""

import re

from sigtui.transcripts.talk import Line, Talk, unreadable

# A main line without its colon or its star would be read as part of the line above.
_BROKEN_LINE = re.compile(r"^(?:\*(?![^\s:]{1,20} *:)|\w{1,20}:\t)", re.MULTILINE)
_INDENTED_TIER = re.compile(r"^ +(?=[*%]\w+:|@[A-Z])", re.MULTILINE)
# Codes that could be speech in another format: words left unsaid, untranscribed speech, and so on.
_CODE = re.compile(
    r"(?<![^\s<])(?:0(?:[^\W\d]\w*)?(?![\w]|[.:,]\d)|www\b|\[(?:e|[=*%+^$#][^]]{0,300})\])"
)
# The library panics at some unmatched brackets, so it is not shown any.
_BRACKETS, _STAND_INS = "<>[]()", "\1\2\3\4\5\6"
_MASK, _UNMASK = str.maketrans(_BRACKETS, _STAND_INS), str.maketrans(_STAND_INS, _BRACKETS)


def read_chat(text: str, file: str) -> Talk:
    from rustling.chat import CHAT

    text = _INDENTED_TIER.sub("", text)
    if broken := _BROKEN_LINE.search(text):
        line = text.count("\n", 0, broken.start()) + 1
        raise unreadable(file, line, "a speaker's line in CHAT must begin like '*CHI:'.")
    if not re.search(r"^[*@]", text, re.MULTILINE):
        raise unreadable(file, 1, "this is not CHAT, whose lines begin like '@Begin' and '*CHI:'.")
    masked = text.translate(_MASK)
    chat = CHAT.from_strs([masked], parallel=False, strict=False, mor_tier=None, gra_tier=None)
    # The main line as typed. The library's `audible` text turns wan(t) into "wan", and keeps a
    # part of some comments, so the same talk would give other words than in other formats.
    lines = [
        Line(each.participant, _CODE.sub(" ", each.tiers[each.participant].translate(_UNMASK)))
        for each in chat.utterances()
        if each.participant and each.tiers
    ]
    return Talk(file, "CHAT", lines)
