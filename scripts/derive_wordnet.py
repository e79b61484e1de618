"""Derives the detector's word tables from WordNet 3.0, as Debian's wordnet-base installs it."""

import argparse
import gzip
import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from greenroom.language.words.lexicon import DATA, read_data

PARTS = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}  # The digits by which sense keys name each.
FEW_SENSES = 3
ANIMAL_FILE, PERSON_FILE = 5, 18
BEASTS = ["mammal", "bird", "reptile", "amphibian", "insect", "worm", "arachnid", "gastropod", "cetacean"]
DISLIKED = ["unpleasant_person", "simpleton", "fool", "coward", "villain", "liar", "evil_spirit", "slob", "idler"]
ADMIRED = ["genius", "ace 3"]
# Words whose first sense in WordNet is not their sense in chat.
MISLEADING = [
    "junior",
    "taco",
    "hotdog",
    "trailer",
    "mammy",
    "stargazer",
    "daydreamer",
    "sunbather",
    "heifer",
    "piggy",
    "queer",
    "rum",
    "rummy",
    "struck",
    "envision",
    "incredible",
    "diverted",
    "hideous",
    "transverse",
]
ABUSE = ["ethnic_slur", "disparagement", "obscenity 2"]
SCORN = re.compile(
    r"\b(stupid|foolish|contemptible|despicable|unpleasant|disagreeable|worthless|incompetent|ugly|obnoxious)\b"
)


@dataclass
class Synset:
    file: int
    words: list[str]
    pointers: list[tuple[str, str]]
    gloss: str


class WordNet:
    def __init__(self, folder):
        self.folder = folder
        self.synsets, self.senses = {}, {}
        for part in PARTS:
            for line in self.lines(f"data.{part}"):
                head, _, gloss = line.partition(" | ")
                cells = head.split()
                end = 4 + 2 * int(cells[3], 16)
                words = [word.partition("(")[0] for word in cells[4:end:2]]
                pointers = [(cells[at], cells[at + 1]) for at in range(end + 1, end + 1 + 4 * int(cells[end]), 4)]
                self.synsets[part, cells[0]] = Synset(int(cells[1]), words, pointers, gloss.partition('"')[0])
            for cells in map(str.split, self.lines(f"index.{part}")):
                self.senses[part, cells[0]] = cells[-int(cells[2]) :]
        self.uses = Counter()
        for key, _, count in map(str.split, self.lines("cntlist.rev")):
            word, _, sense = key.partition("%")
            self.uses[next(part for part, digits in PARTS.items() if sense[0] in digits), word] += int(count)

    def lines(self, name):
        return [line for line in (self.folder / name).read_text("latin-1").splitlines() if not line.startswith(" ")]

    def noun(self, name):
        word, _, sense = name.partition(" ")
        return self.senses["noun", word][int(sense or 1) - 1]

    def linked(self, offsets, pointer):
        return {to for offset in offsets for kind, to in self.synsets["noun", offset].pointers if kind == pointer}

    def below(self, offsets):
        return set(offsets) | self.below(self.linked(offsets, "~")) if offsets else set()

    def words_of(self, part, offsets, senses=1):
        """Single words that have one of these synsets among their first senses, and are mostly this part of speech."""
        return {
            word
            for offset in offsets
            for word in self.synsets[part, offset].words
            if re.fullmatch("[a-z]{3,}", word)
            and offset in self.senses[part, word][:senses]
            and all(self.uses[part, word] >= self.uses[other, word] for other in PARTS)
        }


def synonyms(wordnet, part, table):
    """Words that share their first sense with one of ours. Looser synonyms drift from the feeling."""
    taken = {word for words in table.values() for word in words.split()}
    found = {}
    for emotion, words in table.items():
        senses = [wordnet.senses.get((part, word), []) for word in words.split()]
        firsts = [each[0] for each in senses if 1 <= len(each) <= FEW_SENSES]
        close = {word for word in wordnet.words_of(part, firsts) if len(wordnet.senses[part, word]) < FEW_SENSES}
        found[emotion] = close - taken - set(MISLEADING)
        taken |= close
    return found


def classes(wordnet):
    own = read_data("words.toml")
    nouns = {offset: synset for (part, offset), synset in wordnet.synsets.items() if part == "noun"}
    people = {offset for offset, synset in nouns.items() if synset.file == PERSON_FILE}
    humans = wordnet.below([wordnet.noun("hominid")])
    young = {each for each in wordnet.below([wordnet.noun("young")]) if nouns[each].file == ANIMAL_FILE}
    animals = wordnet.below([wordnet.noun(name) for name in BEASTS]) - humans - young
    abusive = wordnet.linked([wordnet.noun(name) for name in ABUSE], "-u") & people
    scorned = {offset for offset in people if SCORN.search(nouns[offset].gloss)}
    disliked = wordnet.below([wordnet.noun(name) for name in DISLIKED]) | abusive | scorned
    verbs = [offset for part, offset in wordnet.synsets if part == "verb"]
    ours = {word for words in own.values() if isinstance(words, str) for word in words.split()}
    fond = {word for name in ("pet", "brave_animal", "darling") for word in own[name].split()}
    young_words = wordnet.words_of("noun", young) - ours - set(MISLEADING)
    adults = wordnet.words_of("noun", animals, 2) - fond - young_words
    return {
        "animal": adults,
        # The paper's test for a metaphor: the animal's name also means a disliked person.
        "beast": adults & wordnet.words_of("noun", disliked, 9),
        "young_animal": young_words,
        "disliked_person": wordnet.words_of("noun", disliked) - ours - set(MISLEADING),
        "admired_person": wordnet.words_of("noun", wordnet.below([wordnet.noun(name) for name in ADMIRED])) - ours,
        "verb": {word for word in wordnet.words_of("verb", verbs, 99) if wordnet.uses["verb", word] >= 3}
        - set(own["auxiliary"].split())
        - {"please"},
        "feeling": synonyms(wordnet, "adj", own["feeling"]),
        "feels": synonyms(wordnet, "verb", own["feels"]),
        "verdict": synonyms(wordnet, "adj", own["verdict"]),
    }


def as_toml(tables):
    text = ""
    for name, words in tables.items():
        if isinstance(words, dict):
            text += f"\n[{name}]\n{as_toml(words)}"
        elif words:
            text += f"{name} = '''\n{textwrap.fill(' '.join(sorted(words)), 120)}'''\n"
    return text


def dictionary(wordnet):
    words = {
        word
        for synset in wordnet.synsets.values()
        for word in synset.words
        if word.isalpha() and (word.islower() or (word.istitle() and synset.file == PERSON_FILE))
    }
    inflected = {line.split()[0] for part in PARTS for line in wordnet.lines(f"{part}.exc")}
    return sorted(words | set(filter(str.isalpha, inflected)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/wordnet"))
    wordnet = WordNet(parser.parse_args().folder)
    heading = "# Written by scripts/derive_wordnet.py from WordNet 3.0. NOTICE.txt has its licence.\nformat = 1\n"
    (DATA / "wordnet.toml").write_text(heading + as_toml(classes(wordnet)))
    (DATA / "dictionary.txt.gz").write_bytes(gzip.compress("\n".join(dictionary(wordnet)).encode(), mtime=0))


if __name__ == "__main__":
    main()
