"""What a run records of its transcripts: counts and reasons, and never running text."""

import msgspec


class LeftOut(msgspec.Struct, frozen=True):
    source: str
    reason: str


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
    notes: list[str] = []
