"""The store, on SQLite and on PostgreSQL."""

import os
import random
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from classroom import Visit, in_event_loop, serving
from greenroom.base.errors import GreenroomError
from greenroom.rooms import debrief, exports
from greenroom.rooms.errors import StorageError
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Alert, Line, Pupil, Room, SchoolClass, Staging, Step
from greenroom.rooms.storage import postgresql_database, tables
from greenroom.rooms.storage.store import Store
from places import FIXTURES
from postgres import relayed
from running import greenroom
from small_disk import fill, small_disk
from waiting import wait_for

AWKWARD = '\'); DROP TABLE lines; -- 100% \\ "naïve" 😀 \u202e'
HEAD = SchoolClass(1, AWKWARD, "ABC234", {"title": AWKWARD, "cards": {"z": 1, "a": 2}}, 1000.5)
RECORDS = [
    Room(2, 1, 1, "street", {"z": "open", "a": "ai"}, muted={"z": True}),
    Pupil(3, 1, 1, "digest", "ready", 2, "z", {"hair": "afro"}),
    Line(2**52, 1, 2, "3:key", 2000.25, 7, "stage", "say", "actor", AWKWARD, 3, "z", "a", "joy", 0.1, 0.3),
    Staging(5, 1, 2, 0, "street", True, {"z": {}}, touch=True),
    Alert(6, 1, 2000.25, "help", AWKWARD, True, 2, "z", 3),
    Step(7, 1, 2, 2000.5, 9, "prompt", AWKWARD, AWKWARD, "suggested", "z", 3),
]
LINE = RECORDS[2]


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.database)])
def database(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "100% odd?.sqlite"
    return request.getfixturevalue("postgres_server").new_database()


@pytest.fixture
def store(database):
    with closing(Store(database)) as opened:
        opened.save([HEAD, *RECORDS])
        yield opened


def test_migrations_make_the_tables_that_the_code_expects(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_everything_comes_back_as_it_was_saved(store, database):
    store.save_setting("tried", "7")
    with closing(Store(database)) as again:
        contents = again.contents()
        assert (contents.classes, again.records_of(1)) == ([HEAD], RECORDS)
    assert (contents.settings, contents.class_of_token) == ({"tried": "7"}, {"digest": 1})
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


@pytest.mark.thorough
@in_event_loop
async def test_a_lesson_on_postgresql_outlasts_a_crash_of_the_database(postgres_server, tmp_path):
    with serving(tmp_path / "data", "--database", postgres_server.new_database()) as served:
        async with Visit(served) as visit:
            director = await visit.director()
            lisa = await visit.actor(director, "Lisa")
            await lisa.say("before")
            postgres_server.stop()
            try:
                with pytest.raises(Exception, match="cannot save"):
                    await lisa.say("during", key="again")
            finally:
                postgres_server.start()
            await lisa.say("during", key="again")
            assert (lisa.texts, lisa.state["fault"]) == (["before", "during"], None)


def test_a_database_of_the_first_version_opens_and_replays(tmp_path):
    with closing(sqlite3.connect(tmp_path / "rooms.sqlite")) as old:
        old.executescript((FIXTURES / "rooms-format-1.sql").read_text("utf-8"))
    with closing(Store(tmp_path / "rooms.sqlite")) as store:
        (head,) = store.contents().classes
        register = Lesson(head, store.records_of(head.id)).register
    (room,) = register.rooms.values()
    assert (room.phase, register.seated(room, "Lisa").look) == ("debrief", {"hair": "afro"})
    assert [each.pupil_number for each in register.alerts.values()] == [1]
    assert register.unread_whispers(1798192793926407) == []
    assert "Lisa (sadness): Please leave me alone" in exports.as_text(register, [room], False).decode()
    review = debrief.review(debrief.played_scene(register, room, debrief.Changes()))
    spans = next(each["spans"] for each in review.timeline if each["role"] == "Lisa")
    assert max(spans, key=lambda span: span["intensity"])["emotion"] == "sadness"


def test_a_database_of_the_second_version_keeps_its_alerts_and_unread_whispers(tmp_path):
    with closing(sqlite3.connect(tmp_path / "rooms.sqlite")) as old:
        old.executescript((FIXTURES / "rooms-format-2.sql").read_text("utf-8"))
    with closing(Store(tmp_path / "rooms.sqlite")) as store:
        first, second = (Lesson(head, store.records_of(head.id)).register for head in store.contents().classes)
    assert [(each.kind, each.pupil_number) for each in first.alerts.values()] == [("personal", 1)]
    (pupil,) = second.pupils
    assert [line.text[:15] for line in second.unread_whispers(pupil)] == ["I've seen that."]
    assert (second.alerts, len(second.flagged)) == ({}, 1)


def stored_lessons(tmp_path, version):
    with closing(sqlite3.connect(tmp_path / "rooms.sqlite")) as old:
        old.executescript((FIXTURES / f"rooms-format-{version}.sql").read_text("utf-8"))
    with closing(Store(tmp_path / "rooms.sqlite")) as store:
        return [Lesson(head, store.records_of(head.id)).register for head in store.contents().classes]


def replayed_scenes(register):
    (room,) = register.rooms.values()
    recording = debrief.review(debrief.played_scene(register, room, debrief.Changes())).recording
    return [recording.scene, *(scene for scenes in recording.edits.values() for scene in scenes)]


@pytest.mark.parametrize("version", [1, 2])
def test_a_room_from_before_natural_staging_replays_as_a_tableau(tmp_path, version):
    register = stored_lessons(tmp_path, version)[-1]
    assert not register.head.touch
    assert {(each.staging, each.uses("touch")) for each in replayed_scenes(register)} == {("tableau", False)}


def test_a_database_of_the_third_version_replays_touch_from_when_it_was_allowed(tmp_path):
    (register,) = stored_lessons(tmp_path, 3)
    assert register.head.touch
    assert [each.uses("touch") for each in replayed_scenes(register)] == [False, True]


def test_a_database_of_the_fifth_version_keeps_the_assistants_steps_and_what_is_projected(tmp_path):
    (register,) = stored_lessons(tmp_path, 5)
    assert (register.head.assistant, register.head.projected) == ("suggest", "room")
    steps = [(each.kind, each.status, register.is_standing(each)) for each in register.steps.values()]
    assert steps == [("prompt", "sent", True), ("turn", "suggested", False)]


def many_lines(count):
    return [replace(LINE, id=100 + at, key=f"{at * 7919 % count}", text=f"secret {at} " * 25) for at in range(count)]


def saved_file(path, lines=300):
    with closing(Store(path)) as store:
        store.save([HEAD, *RECORDS, *many_lines(lines)])
    return path


def read_all(path):
    with closing(Store(path)) as store:
        return [store.records_of(each.id) for each in store.contents().classes]


DAMAGE = {
    "header": lambda data: b"garbage!" * 4 + data[32:],
    "pages": lambda data: data[:-40960] + b"\xa5" * 8192 + data[-32768:],
    "cut short": lambda data: data[: len(data) // 2],
    "the JSON of a class": lambda data: data.replace(b'{"title"', b'}"title"'),
    "the JSON of a pupil": lambda data: data.replace(b'{"hair"', b'}"hair"'),
    "text": lambda data: data.replace(b"secret 7 ", b"secret \xff "),
    "a column's name": lambda data: data.replace(b"addressee", b"addrexsee"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_gives_the_way_out_and_quotes_no_pupil(tmp_path, damage):
    path = saved_file(tmp_path / "rooms.sqlite")
    path.write_bytes(damaged := DAMAGE[damage](path.read_bytes()))
    with pytest.raises(GreenroomError, match=r"rooms\.sqlite: .* damaged .* Move it .* backup") as caught:
        read_all(path)
    assert "secret" not in str(caught.value)
    assert path.read_bytes() == damaged


@pytest.mark.slow
def test_no_damage_to_any_page_gives_another_kind_of_error(tmp_path):
    sound, chance, refused = saved_file(tmp_path / "sound.sqlite", lines=5).read_bytes(), random.Random(0), 0
    used = [at for at, byte in enumerate(sound) if byte]
    for _ in range(40):
        data = bytearray(sound)
        for at in chance.sample(used, 3):
            data[at] = chance.randrange(256)
        (path := tmp_path / "rooms.sqlite").write_bytes(data)
        try:
            read_all(path)
        except GreenroomError as error:
            refused += "damaged" in str(error)
    assert refused > 20


@pytest.mark.process
def test_the_server_does_not_start_on_a_damaged_file(tmp_path):
    path = saved_file(tmp_path / "rooms.sqlite")
    path.write_bytes(DAMAGE["the JSON of a class"](path.read_bytes()))
    done = greenroom("serve", "--port", 0, "--data", tmp_path)
    assert (done.returncode, "Move it to another folder" in done.stderr) == (2, True)


LOSSES = {
    "the folder is deleted": lambda path: shutil.rmtree(path.parent),
    "the file is deleted": Path.unlink,
    "its log is deleted": lambda path: Path(f"{path}-wal").unlink(),
    "a backup is moved over it": lambda path: saved_file(path.with_name("backup"), lines=1).replace(path),
    "a backup is copied over it": lambda path: os.truncate(path, 4096),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_nothing_is_saved_to_a_database_that_has_gone(tmp_path, loss):
    (tmp_path / "data").mkdir()
    with closing(Store(path := tmp_path / "data" / "rooms.sqlite")) as store:
        store.save([HEAD, *RECORDS])
        store.check()
        LOSSES[loss](path)
        for work in (store.check, lambda: store.save([LINE]), lambda: store.save_setting("a", "b"), store.check):
            with pytest.raises(StorageError, match="deleted, moved or replaced") as caught:
                work()
            assert "is safe" not in str(caught.value)


def test_a_database_that_is_put_back_carries_on(tmp_path):
    (folder := tmp_path / "data").mkdir()
    with closing(Store(folder / "rooms.sqlite")) as store:
        store.save([HEAD, *RECORDS[:2]])
        folder.rename(tmp_path / "bin")
        with pytest.raises(StorageError):
            store.save([replace(LINE, key="refused")])
        (tmp_path / "bin").rename(folder)
        store.save(RECORDS[2:])
    assert read_all(folder / "rooms.sqlite") == [RECORDS]


def test_a_backup_that_was_moved_in_and_the_file_that_was_moved_out_both_stay_whole(tmp_path):
    backup = saved_file(tmp_path / "backup")
    expected = read_all(backup)
    with closing(Store(path := tmp_path / "rooms.sqlite")) as store:
        store.save([HEAD, *RECORDS])
        path.rename(tmp_path / "old")
        backup.rename(path)
        with pytest.raises(StorageError):
            store.save([LINE])
    assert (read_all(path), read_all(tmp_path / "old")) == (expected, [RECORDS])


@pytest.mark.process
@in_event_loop
async def test_no_line_is_acknowledged_once_the_data_folder_is_deleted(tmp_path):
    with serving(tmp_path / "data") as served:
        async with Visit(served) as visit:
            lisa = await visit.actor(await visit.director(), "Lisa")
            shutil.rmtree(served.data)
            with pytest.raises(Exception, match="deleted, moved or replaced"):
                await lisa.say("hello")
            assert (await visit.http.get("healthz")).status == 503


@pytest.mark.process
@pytest.mark.parametrize("restarted", [False, True])
def test_a_class_is_deleted_on_a_full_disk_and_its_space_comes_back(tmp_path, restarted):
    other = replace(HEAD, id=20), replace(RECORDS[0], id=21, class_id=20)
    with small_disk(tmp_path / "disk", mebibytes=24) as disk:
        store = Store(disk / "rooms.sqlite")
        try:
            store.save([HEAD, *RECORDS])
            with store.engine.begin() as connection:  # More than the reserve could hold, and quickly.
                rows = [{name: getattr(line, name) for name in Line.__slots__} for line in many_lines(14_000)]
                connection.execute(tables.lines.insert(), rows)
            store.save(other)
            if restarted:
                store.close()
            fill(disk)
            if restarted:
                store = Store(disk / "rooms.sqlite")
                fill(disk)
            with pytest.raises(StorageError, match="disk is full"):  # noqa: PT012
                for line in many_lines(5000):
                    store.save([replace(line, key=f"more {line.key}")])
            store.delete(1)
            assert (store.records_of(1), store.records_of(20)) == ([], [other[1]])
            assert shutil.disk_usage(disk).free > 5 * 2**20
            assert b"secret" not in (disk / "rooms.sqlite").read_bytes()
            store.save([HEAD, *RECORDS])
        finally:
            store.close()


def test_commits_are_flushed_in_the_way_that_macos_needs(tmp_path):
    with closing(Store(tmp_path / "rooms.sqlite")) as store, store.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "WIN1252"])
def test_a_database_in_another_encoding_is_refused_unless_it_holds_classes(postgres_server, encoding, caplog):
    url = postgres_server.new_database(encoding)
    with pytest.raises(GreenroomError, match=f"{encoding}.* createdb --encoding=UTF8"):
        Store(url)
    engine = sa.create_engine(url.replace("postgresql", "postgresql+psycopg", 1), client_encoding="utf8")
    with engine.begin() as connection:
        assert sa.inspect(connection).get_table_names() == []
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "greenroom.rooms.storage:migrations")
        command.upgrade(config, "head")
        row = {name: getattr(HEAD, name) for name in SchoolClass.__slots__}
        connection.execute(tables.classes.insert(), row | {"name": "Café"})
    engine.dispose()
    with closing(Store(url)) as store:
        assert f"its encoding is {encoding}" in caplog.text
        assert store.contents().classes == [replace(HEAD, name="Café")]
        if encoding == "SQL_ASCII":
            store.save(RECORDS)
            assert store.records_of(1) == RECORDS
        else:
            with pytest.raises(GreenroomError, match="cannot hold emoji") as caught:
                store.save(RECORDS)
            assert not isinstance(caught.value, StorageError), "a page would send it again for ever"


@pytest.mark.parametrize("silence", ["it discards", "it stops reading"])
def test_a_connection_that_goes_silent_is_given_up_and_leaves_no_lock(postgres_server, monkeypatch, silence):
    def lines():
        yield replace(LINE, text="abandoned")
        relay.silence(discarding=silence == "it discards")
        yield replace(LINE, key="never")

    def saves():
        with suppress(StorageError):
            store.save([LINE])
            return True

    with relayed(postgres_server) as relay, closing(Store(relay.url)) as store:
        store.save([HEAD, *RECORDS])
        store.engine.dispose()
        monkeypatch.setattr(postgresql_database, "_ANSWER_SECONDS", 1.1)
        with pytest.raises(StorageError, match="did not answer"):
            store.save(lines())
        wait_for(saves, "a new connection to save the line")
        assert store.records_of(1) == RECORDS
