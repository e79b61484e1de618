from staging import cast, felt, of, send, stage_of


def listened_to(stage):
    heard = []
    stage._performance.listeners.append(
        lambda notices: heard.extend((each["time"], each["type"], each["text"]) for each in notices if "text" in each)
    )
    return heard


def test_one_characters_lines_queue_and_each_emotion_starts_with_its_line():
    stage = stage_of(cast("a", "b"))
    heard = listened_to(stage)
    send(stage, "say", "a", text="one", seconds=2, emotion="joy")
    send(stage, "say", "a", text="two", seconds=1, emotion="fear")
    send(stage, "say", "b", text="over you", seconds=0.5)
    stage.step(2)
    assert of(stage, "a")["felt"] == {"joy": 0.7}
    stage.step(2)
    assert of(stage, "a")["felt"] == {"fear": 0.7}
    assert heard == [
        (0.1, "line_began", "one"),
        (0.1, "line_began", "over you"),
        (0.6, "line_ended", "over you"),
        (2.1, "line_ended", "one"),
        (2.1, "line_began", "two"),
        (3.1, "line_ended", "two"),
    ]


def test_a_cast_that_takes_turns_speaks_one_at_a_time_in_the_order_sent():
    stage = stage_of("take_turns = true\n" + cast("a", "b"))
    heard = listened_to(stage)
    for number, name in enumerate("abba"):
        send(stage, "say", name, text=str(number), seconds=1)
    stage.step(10)
    assert [(kind, text) for _, kind, text in heard] == [
        (kind, text) for text in "0123" for kind in ("line_began", "line_ended")
    ]


def test_cancel_drops_present_and_queued_lines_and_frees_the_floor():
    stage = stage_of("take_turns = true\n" + cast("a", "b"))
    heard = listened_to(stage)
    send(stage, "say", "a", text="long", seconds=60)
    send(stage, "say", "a", text="never", emotion="anger")
    send(stage, "say", "b", text="next", seconds=1)
    stage.step(1)
    send(stage, "cancel", "a")
    stage.step(9)
    assert heard[1:] == [(1.1, "line_ended", "long"), (1.1, "line_began", "next"), (2.1, "line_ended", "next")]
    assert felt(stage, "a", "anger") == 0


def test_a_longer_text_is_spoken_for_longer():
    stage = stage_of(cast("a", "b"))
    send(stage, "say", "a", text="Hi.")
    send(stage, "say", "b", text="There is rather more that I have been meaning to tell you about all this.")
    stage.step(3)
    assert (of(stage, "a")["speaking"], of(stage, "b")["speaking"]) == (False, True)
