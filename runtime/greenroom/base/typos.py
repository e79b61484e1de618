"""The usual reasons why a line of TOML or JSON does not parse, each with its fix."""

import re

_LOOKED_AT = 2000  # characters
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_EITHER = (
    (r"^\s*```", "remove this line, which only marked the text as code"),
    ("[\u2018\u2019\u201c\u201d]", "replace its curly quotes with straight ones"),
    ("\u00a0", "replace its no-break spaces with plain ones"),
    (r"[=:]\s*-?\d+,\d|\d,\d+\s*;", "write decimals with a point, as in 0.5"),
    (r"[=:,\[]\s*-?\.\d", "put a 0 before the point, as in 0.5"),
    (r"\b(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
)
_TOML = (
    (r"\[[^\]]*;", "separate a list's values with commas"),
    (r"=\s*(?!true|false)[^\W\d]", 'put text in "quotes"'),
    (r"^\s*[\w-]+\s*:", "write key = value"),
    (r"^\s*\w[^=\"]*$", "begin a title or a note with #"),
    (r"^\s*(\[[^\]=]*|[\w.-]*)([^\0-\x7f]|\w \w)", 'put a name that has accents or spaces in "quotes"'),
)
_JSON = (
    (r"^\s*[\[{]\s*$|^\s*\[\s*\{|\}\s*,\s*$", "write each event whole on a line of its own, with no list around them"),
    (r"\}\s*\{", "end each event with a new line"),
    (r"[{,]\s*'", "put keys and text in double quotes"),
    (r",\s*[}\]]", "remove the comma after the last item"),
)


def toml_typo(line: str) -> str:
    """The end of an error message, or nothing."""
    line = line[:_LOOKED_AT]
    if re.search(r'"[^"]*\\[^"]*\.\w{2,5}"', line):
        return "; write a path with / in place of \\"
    return _fixes(_STRING.sub('""', line).partition("#")[0], _TOML)


def json_typo(line: str) -> str:
    return _fixes(_STRING.sub('""', line[:_LOOKED_AT]), _JSON)


def _fixes(line: str, own: tuple[tuple[str, str], ...]) -> str:
    found = [fix for pattern, fix in _EITHER if re.search(pattern, line)]
    found = found or [fix for pattern, fix in own if re.search(pattern, line)][:1]
    return "".join(f"; {fix}" for fix in found)
