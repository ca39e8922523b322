"""The same talk gives the same tokens, in every format and however it was saved or typed."""

import unicodedata
import zipfile

import pytest

from tests.transcripts.writing import (
    FORMATS,
    TALK,
    TEXT_FORMATS,
    TURNS,
    delimited,
    reading,
    save,
    textgrid,
    tiers_of,
    turns,
    workbook,
)

SAVINGS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "big-endian utf-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines around": lambda text: f"\n{text}\n \n\n",
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "curly": lambda text: text.replace("don't", "don’t").replace(" the ", "\xa0the "),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format(tmp_path, name):
    found = reading(save(tmp_path, name, FORMATS[name](TALK)))
    assert turns(found) == TURNS
    assert found.summary.by_conversation[0].speakers == ("Zoë", "Ben")
    assert found.summary.dropped_lines == 0


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_every_way_of_saving(tmp_path, name):
    text = TEXT_FORMATS[name](TALK)
    for way, saved in SAVINGS.items():
        assert turns(reading(save(tmp_path, name, saved(text)))) == TURNS, way


@pytest.mark.parametrize("name", FORMATS)
def test_names_typed_carelessly(tmp_path, name):
    spellings = ["Zoë", "Ben", "BEN", "zoe\u0308", "ben ", "Zoë", "Ben", "ZOË"]
    talk = [(who, said) for who, (_, said) in zip(spellings, TALK, strict=True)]
    if name.endswith((".eaf", ".TextGrid", "export.txt")):
        talk = [(who.upper() + " ", said) for who, said in TALK]
    assert turns(reading(save(tmp_path, name, FORMATS[name](talk)))) == TURNS


def test_one_file_or_many(tmp_path):
    talks = {10: TALK, 2: TALK[1:], 1: TALK[:5]}
    for (number, talk), name in zip(
        talks.items(), ("talk.cha", "teams.vtt", "commas.csv"), strict=True
    ):
        save(tmp_path, f"many/pair{number}{name[-4:]}", FORMATS[name](talk))
    for number, talk in talks.items():
        for who, intervals in tiers_of(talk).items():
            save(tmp_path, f"halves/{number}_{who}.TextGrid", textgrid([("speech", intervals)]))
    rows = [(number, *line) for number, talk in talks.items() for line in talk]
    save(tmp_path, "one.csv", delimited([("dyad", "speaker", "text"), *rows]))
    sheets = {f"pair {number}": [("speaker", "text"), *talk] for number, talk in talks.items()}
    save(tmp_path, "one.xlsx", workbook(**sheets))
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for path in (tmp_path / "many").iterdir():
            archive.write(path, f"study/{path.name}")

    places = ("many", "many/pair*", "many.zip", "halves", "one.csv", "one.xlsx")
    found = [reading(tmp_path / place) for place in places]
    assert len({each.summary.fingerprint for each in found}) == 1
    assert [talk.name for talk in found[2].corpus.conversations] == ["pair1", "pair2", "pair10"]
    assert turns(found[0], 2) == TURNS
