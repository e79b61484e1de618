"""What a study's server takes from participants, and what it tells them."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.lab.studies.server import StudyServer
from greenroom.net.address import listen, page_url
from studies import RATING, ServedStudy, sample_copy, session, swept

KINDS = {"kind": ["friend", "rival"]}
TEXT = '[[questions]]\nname = "words"\ntype = "text"\ntext = "Why?"\n'


@contextmanager
def serving(running):
    with listen("127.0.0.1", 0, None) as listener, StudyServer(running.rules, listener):
        yield ServedStudy(page_url(*listener.getsockname()), f"#token={running.results.researcher_token}")


def first_choice(question):
    return question["options"][0] if question["options"] else "words" if question["type"] == "text" else question["min"]


def test_nothing_that_is_sent_tells_one_group_from_another(tmp_path):
    with session(sample_copy(tmp_path / "study")) as running, serving(running) as served:
        videos, told = [], b""
        for name in ("a1", "b2"):
            token = running.join(name)
            standing, theirs = served.ask("standing", token), []
            while page := json.loads(standing.body)["page"]:
                told += standing.body
                if page["part"] in ("practice", "trial"):
                    theirs.append(served.ask(f"videos/{page['index']}", token))
                answers = [{"answer": first_choice(each)} for each in page["questions"]]
                standing = served.ask("answers", token, {"page": page["index"], "answers": answers})
            videos += theirs
        assert {row["set"] for row in running.table("participants")} == {"studio", "classroom"}
    assert len({each.body for each in videos}) > 4
    assert len({(each.status, *(pair for pair in each.headers.items() if pair[0] != "Date")) for each in videos}) == 1
    for secret in ("studio", "classroom", "nora", "kenji", "seed", "correct", "check", "reading", "C0DE", "two sets"):
        assert secret.encode() not in told
    assert not any(b"character-" in each.body for each in videos)  # A video does not carry its run's name.


def test_only_the_researchers_link_opens_the_results_and_only_a_due_video_is_sent(tmp_path):
    with session(swept(tmp_path, {"kind": list("abc")})) as running, serving(running) as served:
        token = running.join()
        for path, body in [("report", None), ("answers.csv", None), ("withdraw", {"participant": 1})]:
            assert [served.ask(f"results/{path}", each, body).status for each in ("", token)] == [403, 403]
        assert [served.ask(f"videos/{page}", token).status for page in range(4)] == [200, 200, 400, 400]
        assert served.ask("videos/0", secrets.token_hex(24)).status == 400
        for path in tmp_path.glob("videos/*"):
            path.write_text("remade while the study runs")
        refusal = served.ask("videos/0", token)
        assert (refusal.status, b"mp4" in refusal.body) == (503, False)
        assert served.ask("results/withdraw", served.token, {"participant": 2}).status == 400
        assert served.ask("results/withdraw", served.token, {"participant": 1}).status == 200
        assert running.rules.standing(token).state == "withdrawn"
    with session(swept(tmp_path, {"kind": list("abc")}), new_link=True) as again:
        assert again.results.researcher_token != served.token


def test_a_double_join_or_submission_counts_once(tmp_path):
    with session(swept(tmp_path, KINDS)) as running, serving(running) as served, ThreadPoolExecutor(4) as pool:
        token, join = secrets.token_hex(24), {"study": running.results.name, "automated": True}
        for path, body in (("join", join), ("answers", {"page": 0, "answers": [{"answer": 3}]})):
            assert {each.status for each in pool.map(served.ask, [path] * 4, [token] * 4, [body] * 4)} == {200}
        assert running.send(token, 0, 7).page.index == 1
        assert [(row["participant"], row["answer"]) for row in running.table("answers")] == [("1", "3")]


def test_an_answer_that_the_page_does_not_offer_is_refused_and_nothing_is_stored(tmp_path):
    with session(swept(tmp_path, KINDS)) as running, serving(running) as served:
        token = running.join()
        pages = [[{"answer": each}] for each in (0, 8, 2.5, "3", None, True, [3], 1e400)] + [[], [{"answer": 3}] * 2]
        bodies = [*({"page": 0, "answers": each} for each in pages), {"page": 1, "answers": [{"answer": 3}]}]
        for body in (*bodies, b"{", b"[" * 9999, b"\xff", []):
            assert served.ask("answers", token, body).status == 400, body
        assert served.ask("join", "", {"study": running.results.name}).status == 400
        assert served.ask("join", secrets.token_hex(24), {"study": "another"}).status == 400
        assert (running.table("answers"), len(running.table("participants"))) == ([], 1)


def test_an_answer_that_cannot_be_stored_is_not_acknowledged(tmp_path):
    with session(swept(tmp_path, KINDS)) as running, serving(running) as served:
        token = running.join()
        (tmp_path / "answers/answers.sqlite").unlink()
        assert served.ask("answers", token, {"page": 0, "answers": [{"answer": 3}]}).status == 503


@pytest.mark.parametrize("given", [None, "{{%PROLIFIC_PID%}}", "ann@example.org", "Ann Smith", "=1", "a" * 65])
def test_a_required_id_must_look_like_one(given, tmp_path):
    written = f"[recruiting]\nrequire_id = true\n{RATING}"
    with session(swept(tmp_path, KINDS, questionnaire=written)) as running, pytest.raises(GreenroomError, match="ID"):
        running.join(given)


def test_a_recruiting_id_takes_part_once_and_cannot_be_used_to_delete_finished_answers(tmp_path):
    with session(swept(tmp_path, KINDS)) as running:
        first = running.join("a1")
        running.send(first, 0, 3)
        second = running.join("a1")
        assert running.rules.standing(second).page.index == 1
        running.finish(second)
        with pytest.raises(GreenroomError, match="the browser in which you began"):
            running.rules.withdraw(second)
        running.rules.withdraw(first)
        assert running.rules.standing(running.join("a1")).state == "withdrawn"
        assert len(running.table("participants")) == 1


def test_withdrawing_erases_a_persons_words_and_id_from_the_disk(tmp_path):
    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.glob("answers/*"))

    with session(swept(tmp_path, KINDS, questionnaire=TEXT)) as running:
        leaver = running.join("leaver77")
        running.send(leaver, 0, "my own words")
        running.finish(running.join("stayer88"), lambda *_: "other words")
        assert all(each in on_disk() for each in (b"leaver77", b"my own words"))
        running.rules.withdraw(leaver)
        assert running.send(leaver, 1, "my own words, sent late").state == "withdrawn"
        assert not any(each in on_disk() for each in (b"leaver77", b"my own words", leaver.encode()))
        assert {row["answer"] for row in running.table("answers")} == {"other words"}
