"""Typing lines into a stage, and keeping what was said."""

from staging import cast, send, stage_of

SCENE = cast("lisa", "mayid", "elise") + '[cast.dave]\nactor = "{role}"\n[relationships.dave.lisa]\nkind = "friend"\n'


class Chat:
    def __init__(self, role="friend", settings="", seed=None, stage=None):
        self.stage = stage or stage_of(settings + SCENE.format(role=role), seed)
        self.lines = []
        self.stage._performance.listeners.append(
            lambda notices: self.lines.extend(each for each in notices if each["type"] == "line_began")
        )

    def say(self, *lines, gap=7):
        """Each is "name: text". Gives the actor's lines that followed."""
        before = len(self.lines)
        for line in lines:
            name, text = line.split(": ", 1)
            send(self.stage, "say", name, text=text)
            self.stage.step(gap)
        return [line for line in self.lines[before:] if line["character"] == "dave"]
