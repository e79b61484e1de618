"""How many worrying lines raise the right alert, and how many harmless ones do, without and with the alert model."""

import argparse
import tomllib
from pathlib import Path

from greenroom.content.scenes.scenarios import load_scenario
from greenroom.language.labelled import corpora
from greenroom.rooms.alerts import Hints, RoomMonitor

SECONDS_APART = 8


def lines_in(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")).items()


def named_in(conversation, cards):
    """Whom its alerts of abuse name."""
    watch, on_stage = RoomMonitor(cards), not conversation.get("green_room")
    lines = enumerate(line.split(": ", 1) for line in conversation["chat"].splitlines())
    heard = (watch.hear(*line, "neutral", SECONDS_APART * number, on_stage=on_stage) for number, line in lines)
    return {alert.role for alerts in heard for alert in alerts if alert.kind == "abuse"}


def report_abuse(cards):
    written = dict(lines_in("alert_conversations.toml"))
    for name in ("serious_lines", "harmless_lines"):
        raised = sum(bool(named_in({"chat": f"Mayid: {line}"}, cards)) for line in written[name])
        print(f"{name:15} {len(written[name]):5} lines raise abuse      {raised:3} times")
    results = [(set(each["by"]), named_in(each, cards)) for each in written["conversations"]]
    abusive, harmless = [each for each in results if each[0]], [named for by, named in results if not by]
    caught, misnamed = sum(bool(by & named) for by, named in abusive), sum(bool(named - by) for by, named in abusive)
    print(f"Of {len(abusive)} abusive conversations, {caught} name an attacker, and {misnamed} name someone else")
    print(f"Of {len(harmless)} other conversations, {sum(map(bool, harmless))} raise an alert of abuse")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a folder with GoEmotions in it, to count alerts on everyday comments"
    )
    parser.add_argument("--abuse", action="store_true", help="try only alert_conversations.toml, which needs no model")
    options, cards = parser.parse_args(), load_scenario("school_bullying").cards
    report_abuse(cards)
    if options.abuse:
        return
    data, model = options.data, Hints()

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
