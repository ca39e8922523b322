"""What the name of a table's column says about its use."""

from dataclasses import dataclass

from sigtui.transcripts.talk import name_parts, vocabulary

# How well a name fits a use.
SURE, LIKELY, UNKNOWN, AGAINST = 3, 2, 1, 0

_ID = vocabulary("code id index key label n name no nr num number")
# Columns that labs keep beside the talk, whatever else their names say.
_ABOUT = vocabulary(
    "act addressee age annotator begin block by coder comment comments condition confidence count "
    "duration emotion end gaze gender gesture lang language length listener memo next note notes "
    "offset onset page phase pos prev previous rater recipient remark remarks reply round section "
    "sentiment sex stage start tag task time timestamp to topic transcriber "
    "translation trial type typist"
)


@dataclass(frozen=True, eq=False)
class Use:
    parameter: str
    holds: str
    sure: frozenset[str]
    likely: frozenset[str]
    against: frozenset[str]

    def fit(self, heading: str) -> int:
        parts = name_parts(heading)
        if not (_ABOUT | self.against).isdisjoint(parts):
            return AGAINST
        # `speaker_id` and `SPEAKERID` say no more than `speaker`.
        spellings = {"".join(parts), "".join(part for part in parts if part not in _ID)}
        spellings |= {spelling.removesuffix("id") for spelling in spellings}
        if spellings & self.sure:
            return SURE
        if spellings & self.likely or (self.sure | self.likely).intersection(parts) - _ID:
            return LIKELY
        return UNKNOWN


SPEAKER = Use(
    "speaker_column",
    "says who speaks",
    vocabulary(
        "speaker speakers spk spkr talker who hablante locuteur parlante sprecher spreker taler "
        "говорящий 说话人 話者"
    ),
    vocabulary(
        "actor agent author caller character from interlocutor name participant person player "
        "role sender subject tier user username voice"
    ),
    vocabulary("coded file transcribed typed"),
)
TEXT = Use(
    "text_column",
    "holds the speech",
    vocabulary(
        "content message sentence speech text transcript transcription utt utterance utterances "
        "énoncé tekst testo texte texto текст 文本 内容"
    ),
    vocabulary("body dialog dialogue gloss line msg said token tokens turn word words"),
    _ID | vocabulary("file filename speaker"),
)
CONVERSATION = Use(
    "conversation_column",
    "tells the conversations apart",
    vocabulary("conv conversation convo dialog dialogue"),
    vocabulary(
        "call chat couple doc document dyad file filename interview meeting observation pair "
        "recording root session transcript"
    ),
    vocabulary("line part row segment turn utterance"),
)


def is_start(heading: str) -> bool:
    return not vocabulary("begin onset start starttime time timestamp tmin xmin").isdisjoint(
        name_parts(heading)
    )
