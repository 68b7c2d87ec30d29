"""The nouns of Princeton WordNet 3.0, with the Dutch words of Open Dutch WordNet."""

from dataclasses import dataclass, field
from pathlib import Path

from gleanery.files import read_bytes

PEOPLE = 18  # the number of WordNet's file noun.person


@dataclass
class Synset:
    words: dict[str, list[str]]  # by language
    hypernyms: list[str]
    gloss: str
    sense_numbers: dict[str, int] = field(default_factory=dict)  # 0 for an English word's commonest sense


def read_wordnet(folder: Path) -> dict[str, Synset]:
    def lines(name: str) -> list[str]:
        return [line for line in read_bytes(folder / name).decode("utf-8").splitlines() if line[0] not in " #"]

    synsets = {}
    for line in lines("data.noun.gz"):
        head, gloss = line.split("|", 1)
        offset, topic, _, count, *rest = head.split()
        names, pointers = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) + 1 :]
        if int(topic) == PEOPLE and "@i" in pointers:
            continue  # a person's surname says nothing about the terms that contain it
        synsets[offset] = Synset(
            {"en": [name.replace("_", " ") for name in names], "nl": []},
            [pointers[i + 1] for i in range(0, len(pointers), 4) if pointers[i] in ("@", "@i")],
            gloss.partition(";")[0].strip(),
        )
    for word, _, count, *rest in map(str.split, lines("index.noun.gz")):
        for number, offset in enumerate(rest[-int(count) :]):
            if offset in synsets:
                synsets[offset].sense_numbers[word.replace("_", " ")] = number
    for line in lines("wn-data-nld.tab.gz"):
        synset, _, word = line.split("\t")
        if synset.endswith("-n") and synset[:-2] in synsets:
            synsets[synset[:-2]].words["nl"].append(word)
    for synset in synsets.values():
        synset.hypernyms = [offset for offset in synset.hypernyms if offset in synsets]
    return synsets
