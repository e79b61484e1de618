"""TalkBank's CHAT format, in which linguists write `*MOT:` before words, and `%mor:` before their analysis."""

import re
from collections import Counter

from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import COMMENT, WORDLESS, Cue, LineError, Transcript

_SPEECH = re.compile(r"\*([A-Z\d]{1,7}):(?:\s(.*))?")
_ANNOTATION = re.compile(r"%\w{3,8}:\s|@(?:Begin|UTF8|Participants:)")
_USUAL_CODES = {"CHI": "Child", "MOT": "Mother", "FAT": "Father", "INV": "Investigator", "PAR": "Participant"}
# In order. What is left is what was said.
_CODES = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"\x15[^\x15]*\x15|\u2022?\b\d+_\d+\b\u2022?|\[[^\[\]]*\]|\([\d:.]+\)", " "),  # times, remarks and pauses
        (r"(?<!\S)\+\.\.[.?]", "..."),
        (r"(?<!\S)\+[^\s.?!]*", ""),  # interruptions and links
        (r"[<>()\u2308-\u230b\u2191\u2193\u02c8\u02cc^]|(?<=\w):+|@[\w:$]+|&-", ""),
        (r"(?<!\S)(?:&\S+|0[^\s\d]*|xxx|yyy|www)(?!\S)", ""),  # noises, and words that were unsaid or unclear
        (r"[_+]", " "),
        (r"[\u201e\u2021]", ","),
        (r" +(?=[.,?!])", ""),
    )
]


def is_talkbank(lines: list[str]) -> bool:
    speeches = [line for line in lines if _SPEECH.fullmatch(line)]
    return bool(speeches) and (any(map(_ANNOTATION.match, lines)) or all(":\t" in line for line in speeches))


def read_talkbank(lines: list[str], cast: Roster | None) -> Transcript:
    found, entries = Transcript("a CHAT transcript", "nothing"), list[tuple[int, list[str]]]()
    for number, line in enumerate(lines, 1):
        if _SPEECH.fullmatch(line) or line.startswith(("%", "@")):
            entries.append((number, [line]))
        elif line[:1].isspace() and entries:
            entries[-1][1].append(line)
        elif line.strip():
            raise LineError(number, "is no line of a CHAT transcript; begin it with *NAME:, % or @, or indent it")
    names = _USUAL_CODES
    for number, parts in entries:
        text = " ".join(" ".join(parts).split())
        if not (speech := _SPEECH.fullmatch(text)):
            names = _participants(text) if text.startswith("@Participants:") else names
            found.skip(number, text, COMMENT)
        elif words := _spoken(speech[2] or ""):
            code = speech[1]
            found.cues.append(Cue(number, code if cast and code in cast else names.get(code, code), words))
        else:
            found.skip(number, text, WORDLESS)
    return found


def _participants(header: str) -> dict[str, str]:
    """Each is a code, perhaps a name, and a role. Two with the same role and no names keep their codes."""
    listed = [words for each in header.partition(":")[2].split(",") if len(words := each.split()) > 1]
    names = {code: name.removeprefix("Target_").replace("_", " ") for code, name, *_ in listed}
    counts = Counter(names.values())
    return {code: name for code, name in names.items() if counts[name] == 1}


def _spoken(text: str) -> str:
    for pattern, words in _CODES:
        text = " ".join(pattern.sub(words, text).split())
    return text if any(map(str.isalnum, text)) else ""
