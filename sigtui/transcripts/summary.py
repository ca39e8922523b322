"""What a run records of its transcripts: counts and reasons, and never running text."""

import msgspec


class LeftOut(msgspec.Struct, frozen=True):
    source: str
    reason: str


class Counts(msgspec.Struct, frozen=True):
    """One conversation. The first to speak comes first in each pair."""

    name: str
    turns: int
    speakers: tuple[str, str]
    words: tuple[int, int]
    dropped_lines: int = 0


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    conversations: int
    turns: int
    words: int
    types: int  # Without the turn-end marker.
    fingerprint: str
    synthetic: bool = False
    # Lines of speakers other than the dyad, in the conversations that were kept.
    dropped_lines: int = 0
    # Conversations that were read and cannot be used.
    left_out: list[LeftOut] = []
    # Files that are not transcripts.
    passed_over: list[LeftOut] = []
    # What the readers set aside or decided within files, such as titles and annotation tiers.
    remarks: list[LeftOut] = []
    # What the user should know before a run.
    notes: list[str] = []
    # The number of conversations read in each format, with the columns used.
    formats: dict[str, int] = {}
    by_conversation: list[Counts] = []
