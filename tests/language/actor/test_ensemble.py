"""AI actors in main parts."""

from itertools import pairwise

import pytest

from greenroom.content.scenes.scenarios import built_in_scenarios, load_scenario
from greenroom.rooms.staging.hostility import without_hostility
from greenroom.stage import snapshots
from greenroom.stage.performance import Performance


class Rehearsal:
    def __init__(self, *people, name="school_bullying"):
        self.cards = (scenario := load_scenario(name)).cards
        self.performance = Performance.of(scenario.played_by_ai(self.cards.keys() - people))
        self.lines = heard(self.performance)

    def say(self, line, seconds=9):
        """Gives the lines that followed."""
        character, text = line.split(": ")
        self.performance.send({"type": "say", "character": character, "text": text})
        return self.wait(seconds)[1:]

    def wait(self, seconds):
        before = len(self.lines)
        self.performance.step(seconds)
        return self.lines[before:]


def heard(performance):
    lines = []
    performance.listeners.append(lambda notices: lines.extend(each for each in notices if each["type"] == "line_began"))
    return lines


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in_scenarios())
def test_with_every_seat_empty_the_scene_plays_itself(name):
    rehearsal = Rehearsal(name=name)
    lines = rehearsal.wait(70)
    assert {line["character"] for line in lines} >= {
        role for role, card in rehearsal.cards.items() if not card.bit_part
    }
    assert len({line["text"] for line in lines}) == len(lines)
    assert all(2 < later["time"] - line["time"] < 12 for line, later in pairwise(lines))


def test_it_plays_the_bully_and_another_actor_steps_in():
    rehearsal = Rehearsal("Lisa")
    taunt, defence = rehearsal.say("Lisa: Mayid, I feel so sad and miserable", 18)
    assert (taunt["character"], taunt["to"], taunt["emotion"]) == ("Mayid", "Lisa", "gloating")
    assert (defence["character"], defence["to"]) == ("Dave", "Mayid")


def test_it_plays_the_victim():
    answer = Rehearsal("Mayid", "Dave", "Mrs Parton").say("Mayid: Lisa, you are a stupid loser")[0]
    assert (answer["character"], answer["emotion"]) == ("Lisa", "sadness")


def test_whoever_is_called_answers_and_picks_up_a_cue():
    rehearsal = Rehearsal("Lisa")
    assert rehearsal.say("Lisa: Mayid, will you delete it?")[0]["text"] == "Why should I? It's my phone."
    assert rehearsal.say("Lisa: elise what do u think")[0]["character"] == "Elise"


@pytest.mark.parametrize(
    ("line", "character", "start", "emotion"),
    [
        ("Lisa: mayid y did u post it", "Mayid", "People laughed.", "disliking"),  # and not "did you post"
        ("Lisa: Mayid, say sorry", "Mayid", "Fine. Sorry.", "embarrassment"),
        ("Dave: Elise, was it funny?", "Elise", "It was funny for about a day.", "remorse"),  # from her story
        ("Lisa: Mayid, is it raining?", "Mayid", "It was one photo.", "disliking"),
    ],
)
def test_it_finds_the_line_that_fits_best_and_says_it_in_that_lines_manner(line, character, start, emotion):
    [answer] = Rehearsal(line.partition(":")[0]).say(line, 6)
    assert (answer["character"], answer["text"][: len(start)], answer["emotion"]) == (character, start, emotion)


def test_asking_about_fear_gets_an_answer_and_the_asker_may_respond_to_it():
    rehearsal = Rehearsal("Janet", name="crohns_disease")
    assert [each["character"] for each in rehearsal.say("Janet: Peter, what are you afraid of?", 16)] == ["Peter"]
    assert [each["character"] for each in rehearsal.say("Janet: Are you terrified?")] == ["Peter"]
    assert "Janet" not in rehearsal.say("Janet: Peter, you are wonderful")[0]["text"]


@pytest.mark.parametrize(("line", "said"), [("(Relief) At last.", "At last."), ("(sighs) Fine.", "(sighs) Fine.")])
def test_only_an_emotion_in_brackets_is_a_direction(line, said, tmp_path):
    (tmp_path / "mine.toml").write_text(f'[cast.bo]\n[cast.ann.card]\ncues.hello = "{line}"')
    rehearsal = Rehearsal("bo", name=tmp_path / "mine.toml")
    rehearsal.performance.revise(without_hostility(rehearsal.performance.simulation.authored), [])
    assert rehearsal.say("bo: hello ann")[0]["text"] == said


@pytest.mark.slow
def test_actors_keep_to_their_seats_share_and_slow_down_for_silent_people():
    rehearsal = Rehearsal("Lisa", "Mayid", "Elise")
    talk = ["Mayid: what a photo", "Lisa: I feel so sad", "Elise: it was a joke", "Mayid: you are pathetic"]
    for line in talk * 3:
        rehearsal.say(line, 7)
    assert 2 <= len(rehearsal.lines) - 12 <= 8
    assert 2 <= len(rehearsal.wait(100)) <= 6


def test_a_snapshot_carries_on_with_the_same_lines():
    rehearsal = Rehearsal()
    rehearsal.wait(17)
    twin = snapshots.from_bytes(snapshots.to_bytes(rehearsal.performance))
    lines = heard(twin)
    twin.step(25)
    assert lines == rehearsal.wait(25) != []
