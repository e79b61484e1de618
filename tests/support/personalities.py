"""Short ways to set up characters with personalities, and to tell them what happened."""

from staging import of, stage_of


def person(name="a", keys="", **traits):
    scores = ", ".join(f"{trait} = {str(score).lower()}" for trait, score in traits.items())
    return f"[cast.{name}]\npersonality = {{ {scores} }}\n{keys}\n"


def goal(name, keys="", owner="a"):
    return f"[cast.{owner}.goals.{name}]\n{keys}\n"


def happen(stage, name="event", then=0.1, **fields):
    stage.send({"type": "happen", "name": name, **fields})
    stage.step(then)


def after(scene, name="event", **fields):
    """The first character, a tick after one event."""
    stage = stage_of(scene)
    happen(stage, name, **fields)
    return of(stage, "a")


def appraised(character):
    """The latest appraisal's intensities, by emotion."""
    emotions = character["appraisal"]["emotions"] if character["appraisal"] else []
    return {each["emotion"]: each["intensity"] for each in reversed(emotions)}
