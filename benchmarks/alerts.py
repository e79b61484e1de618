"""How many worrying lines raise the right alert, beside the affect detector alone, and how many harmless ones do."""

import argparse
import tomllib
from pathlib import Path

from greenroom.content.scenarios import load_scenario
from greenroom.language import corpora
from greenroom.language.detector import detect
from greenroom.rooms.alerts import Watch


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a folder with GoEmotions in it, to count alerts on everyday comments"
    )
    data = parser.parse_args().data
    cards = load_scenario("school_bullying").cards

    def kinds(text):
        return {alert.kind for alert in Watch(cards).hear("Mayid", text, "neutral", 0)}

    for kind, lines in tomllib.loads(Path(__file__).with_name("alert_lines.toml").read_text("utf-8")).items():
        raised = sum(bool(kinds(line)) if kind == "none" else kind in kinds(line) for line in lines)
        attacks = sum(detect(line).act in ("insult", "threat") for line in lines)
        print(f"{kind:10} {raised:2} of {len(lines)} raise an alert; the detector alone calls {attacks} an attack")
    if data:
        found = [kinds(row.text) for row in corpora.goemotions(data, "dev")]
        for kind in ("self_harm", "abuse", "personal"):
            print(f"GoEmotions dev: {sum(kind in each for each in found)} of {len(found)} comments raise {kind}")


if __name__ == "__main__":
    main()
