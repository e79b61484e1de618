"""Letters that no installed font has."""

import json
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from greenroom.stage.performance import Performance
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.text import fonts, missing_letters, typesetting
from running import greenroom

HOUSE = "\u06af\u06be\u0631"  # Urdu, all in DejaVu Sans
IS = "\u06c1\u06d2"  # Urdu, none in it
YOURS = "\u062a\u0645\u06c1\u0627\u0631\u06d2"  # Urdu, partly in it
IN_NO_FONT = "\U0010fff0", "\U0010fff1"  # private characters, for tests that see this machine's fonts


@pytest.fixture
def installed(monkeypatch):
    """The system's fonts: none, until some are added."""
    found, remembered = [], (fonts.font_for, fonts.font_for_word, missing_letters._missing)
    monkeypatch.setattr(fonts, "_system_fonts", lambda: found)
    monkeypatch.setattr(missing_letters, "_advised", set())
    for each in remembered:
        each.cache_clear()
    yield found
    for each in remembered:
        each.cache_clear()


def font_with(letters, path):
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "a"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, letters), "a"))
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "a")})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "a": (500, 0)})
    builder.setupHorizontalHeader()
    builder.save(path)
    return Path(path)


@pytest.mark.parametrize(
    ("text", "letters", "font"),
    [
        (f"{HOUSE} {IS}", "\u06c1 (U+06C1), \u06d2 (U+06D2)", "Noto Sans Arabic (fonts-noto-core"),
        ("\u4f60\uff01", "\u4f60 (U+4F60), \uff01 (U+FF01)", "Noto Sans CJK (fonts-noto-cjk"),
        ("\u0915\u093f", "\u0915 (U+0915), \u093f (U+093F)", "Noto Sans Devanagari"),
        ("\U0001f9d1\u200d\U0001f9d1\ufe0f", "\U0001f9d1 (U+1F9D1)", "Noto Color Emoji (fonts-noto-color-emoji"),
        ("a\u1ab0", "\u1ab0 (U+1AB0)", "Noto Sans"),
    ],
)
@pytest.mark.usefixtures("installed")
def test_a_warning_names_the_letters_and_a_font(text, letters, font):
    (warning,) = missing_letters.describe(["Zo\u00eb\tsays\u00a0\u200f\u05e9", text])
    assert warning.startswith(f"no installed font has {letters}, so ")
    assert f"; install {font}" in warning


def test_an_installed_font_ends_the_warning_and_draws_whole_words_so_that_they_join(installed, tmp_path):
    installed.append(font_with(YOURS, tmp_path / "urdu.ttf"))
    assert missing_letters.describe([YOURS]) == []
    assert typesetting._runs(YOURS, False) == [(installed[0], YOURS)]


@pytest.mark.graphics
@pytest.mark.usefixtures("installed")
def test_a_running_stage_logs_each_lacking_font_once(tmp_path, caplog):
    (tmp_path / "scene.toml").write_text('[cast."\u4f60"]\ncharacter = "dave"', "utf-8")
    performance = Performance.load(tmp_path)
    with Renderer((320, 180)) as renderer:
        for text in (IS, YOURS + "\u06c2"):
            performance.send({"type": "say", "character": "\u4f60", "text": text, "seconds": 1})
            for _ in range(2):
                performance.step(0.8)
                renderer.draw(performance.frame())
    assert [each.partition("install Noto Sans ")[2].split()[0] for each in caplog.messages] == ["Arabic", "CJK"]


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.parametrize(
    "command", [["check", "scene.toml"], ["render", "scene.toml", "-o", "a.png", "--at", 0, "--size", "160x90"]]
)
def test_check_and_render_warn_of_names_and_lines(tmp_path, command):
    name, line = "Ann" + IN_NO_FONT[0], "Hello " + IN_NO_FONT[1]
    (tmp_path / "scene.toml").write_text(f'script = "lines.jsonl"\n[cast."{name}"]\ncharacter = "dave"', "utf-8")
    (tmp_path / "lines.jsonl").write_text(json.dumps({"type": "say", "character": name, "text": line, "at": 5}))
    done = greenroom(*command, cwd=tmp_path)
    (warning,) = [each for each in done.stderr.splitlines() if each.startswith("warning: ")]
    assert (done.returncode, "U+10FFF0" in warning, "U+10FFF1" in warning) == (0, True, True)
