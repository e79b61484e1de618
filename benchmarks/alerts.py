"""How many worrying lines raise the right alert, and how many harmless ones do, without and with the alert model."""

import argparse
import tomllib
from pathlib import Path

from greenroom.content.scenes.scenarios import load_scenario
from greenroom.language import corpora
from greenroom.rooms.alerts import Hints, RoomMonitor


def lines_in(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")).items()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a folder with GoEmotions in it, to count alerts on everyday comments"
    )
    data = parser.parse_args().data
    cards, model = load_scenario("school_bullying").cards, Hints()

    def report(name, lines, kind):
        def raises(text, hints):
            alerts = RoomMonitor(cards).hear("Mayid", text, "neutral", 0, hints=hints)
            return any(kind in (alert.kind, "any alert") for alert in alerts)

        rules, both = (sum(raises(line, hints) for line in lines) for hints in (None, model))
        print(f"{name:15} {len(lines):5} lines raise {kind:10} {rules:3} times, and {both:3} with the model")

    for name, lines in lines_in("self_harm_lines.toml"):
        report(name, lines, "self_harm")
    for name, lines in lines_in("alert_lines.toml"):
        report(name, lines, "any alert" if name == "none" else name)
    for kind in ("self_harm", "abuse", "personal") if data else ():
        report("GoEmotions dev", [row.text for row in corpora.goemotions(data, "dev")], kind)


if __name__ == "__main__":
    main()
