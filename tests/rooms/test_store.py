"""The store, on SQLite and on PostgreSQL."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from classroom import Visit, in_event_loop, serving
from greenroom.content.errors import GreenroomError
from greenroom.rooms import debrief, exports, tables
from greenroom.rooms.errors import StorageError
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Alert, Line, Pupil, Room, SchoolClass, Staging
from greenroom.rooms.store import Store
from postgres import postgres

AWKWARD = '\'); DROP TABLE lines; -- 100% \\ "naïve" 😀 \u202e'
HEAD = SchoolClass(1, AWKWARD, "ABC234", {"title": AWKWARD, "cards": {"z": 1, "a": 2}}, 1000.5)
RECORDS = [
    Room(2, 1, 1, "street", {"z": "open", "a": "ai"}, muted={"z": True}),
    Pupil(3, 1, 1, "digest", "ready", 2, "z", {"hair": "afro"}),
    Line(2**52, 1, 2, "3:key", 2000.25, 7, "stage", "say", "actor", AWKWARD, 3, "z", "a", "joy", 0.1, 0.3),
    Staging(5, 1, 2, 0, "street", True, {"z": {}}),
    Alert(6, 1, 2000.25, "help", AWKWARD, True, 2, "z", 3),
]
LINE = RECORDS[2]


@pytest.fixture(scope="module")
def server():
    with postgres() as started:
        yield started


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "100% odd?.sqlite"
    return request.getfixturevalue("server").new_database()


@pytest.fixture
def store(database):
    with closing(Store(database)) as opened:
        opened.save([HEAD, *RECORDS])
        yield opened


def test_migrations_make_the_tables_that_the_code_expects(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_everything_comes_back_as_it_was_saved(store, database):
    store.save_setting("retention_days", "7")
    with closing(Store(database)) as again:
        contents = again.contents()
        assert (contents.classes, again.records_of(1)) == ([HEAD], RECORDS)
    assert (contents.settings, contents.class_of_token) == ({"retention_days": "7"}, {"digest": 1})
    assert contents.last_id == LINE.id
    assert list(contents.classes[0].scenario["cards"]) == ["z", "a"]  # The cast's order matters.


def test_a_line_saved_twice_under_one_key_is_one_line(store):
    store.save([again := replace(LINE, id=LINE.id + 1)])
    assert [each for each in store.records_of(1) if isinstance(each, Line)] == [again]


def test_two_pupils_cannot_have_one_seat_and_a_refused_change_saves_nothing(store):
    with pytest.raises(StorageError):
        store.save([replace(LINE, key="other"), Pupil(9, 1, 2, "second", "briefing", 2, "z")])
    assert store.records_of(1) == RECORDS
    store.save([Pupil(9, 1, 2, "second"), Pupil(10, 1, 3, "third")])  # Any number may have none.


def test_deleting_a_class_takes_all_of_it_and_nothing_else(store):
    store.save([other := replace(HEAD, id=20), room := replace(RECORDS[0], id=21, class_id=20)])
    store.delete(1)
    assert (store.records_of(1), store.records_of(20), store.contents().classes) == ([], [room], [other])


def test_a_class_is_in_use_until_its_last_line(store):
    assert [store.unused_since(time) for time in (1000, 2000, 2001)] == [[], [], [1]]


def test_a_database_from_a_later_version_is_refused_and_left_alone(store, database):
    with store.engine.begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(GreenroomError, match="later Greenroom"):
        Store(database)
    assert store.records_of(1) == RECORDS


def test_deleted_words_are_gone_from_the_files(tmp_path):
    with closing(Store(tmp_path / "rooms.sqlite")) as store:
        store.save([HEAD, *RECORDS])
        assert any(b"DROP TABLE" in path.read_bytes() for path in tmp_path.iterdir())
        store.delete(1)
        assert not any(b"DROP TABLE" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_full_database_says_so(tmp_path):
    with closing(Store(tmp_path / "rooms.sqlite")) as store:
        store.save([HEAD, *RECORDS])
        with store.engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
        with pytest.raises(StorageError, match="disk is full"):
            store.save([replace(LINE, key="long", text="a" * 100_000)])
        assert store.records_of(1) == RECORDS


@pytest.mark.parametrize("url", ["", "rooms.db", "mysql://teacher@/school", "sqlite://", "postgresql://:port:/x"])
def test_an_address_that_is_not_a_database_is_explained(url):
    with pytest.raises(GreenroomError, match="--database: should be like"):
        Store(url)


def test_a_damaged_file_or_a_missing_server_is_named_without_its_password(tmp_path):
    (tmp_path / "rooms.sqlite").write_text("not a database" * 100)
    with pytest.raises(GreenroomError, match=r"rooms\.sqlite: cannot be opened"):
        Store(tmp_path / "rooms.sqlite")
    with pytest.raises(GreenroomError, match="cannot be opened") as caught:
        Store(f"postgresql://teacher:hunter2@/school?host={tmp_path}")
    assert "hunter2" not in str(caught.value)


@in_event_loop
async def test_a_lesson_on_postgresql_outlasts_a_crash_of_the_database(server, tmp_path):
    with serving(tmp_path / "data", "--database", server.new_database()) as served:
        async with Visit(served) as visit:
            director = await visit.director()
            lisa = await visit.actor(director, "Lisa")
            await lisa.say("before")
            server.stop()
            try:
                with pytest.raises(Exception, match="cannot save"):
                    await lisa.say("during", key="again")
            finally:
                server.start()
            await lisa.say("during", key="again")
            assert (lisa.texts, lisa.state["fault"]) == (["before", "during"], None)


def test_a_database_of_the_first_version_opens_and_replays(tmp_path):
    with closing(sqlite3.connect(tmp_path / "rooms.sqlite")) as old:
        old.executescript((Path(__file__).parents[1] / "fixtures" / "rooms-format-1.sql").read_text("utf-8"))
    with closing(Store(tmp_path / "rooms.sqlite")) as store:
        (head,) = store.contents().classes
        register = Lesson(head, store.records_of(head.id)).register
    (room,) = register.rooms.values()
    assert (room.phase, register.seated(room, "Lisa").look) == ("debrief", {"hair": "afro"})
    assert "Lisa (sadness): Please leave me alone" in exports.as_text(register, [room], False).decode()
    review = debrief.review(debrief.take_of(register, room, debrief.Otherwise()))
    spans = next(each["spans"] for each in review.timeline if each["role"] == "Lisa")
    assert max(spans, key=lambda span: span["intensity"])["emotion"] == "sadness"
