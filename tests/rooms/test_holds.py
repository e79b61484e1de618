"""Which server may write, with two stores on one PostgreSQL in place of two servers."""

import asyncio
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

import psycopg
import pytest

from classroom import in_event_loop
from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.errors import HeldElsewhereError, HoldLostError, TryAgainError
from greenroom.rooms.records import FIRST_TEACHER, SchoolClass
from greenroom.rooms.school import School
from greenroom.rooms.storage import postgresql_holds
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store
from waiting import PATIENCE

HEAD = SchoolClass(1, "9B", "ABC234", {}, 1000.5)


@pytest.fixture
def database(postgres_server):
    return postgres_server.new_database()


@pytest.fixture
def stores(database):
    with ExitStack() as stack:
        both = [stack.enter_context(closing(Store(database))) for _ in range(2)]
        for number, store in enumerate(both):
            store.holds.announce(f"server:{number}", ["one folder"])
        yield both


def end_sessions(database, name):
    with psycopg.connect(database) as connection:
        query = "SELECT pg_terminate_backend(pid, %s) FROM pg_stat_activity WHERE application_name LIKE %s"
        connection.execute(query, (PATIENCE * 1000, f"greenroom {name}"))


def test_a_hold_outlasts_its_connection_unless_another_server_has_had_the_teacher(database, stores):
    first, second = stores
    hold = first.holds.take(FIRST_TEACHER)
    end_sessions(database, "server:0")
    first.save([HEAD], hold, [HEAD.id])
    with pytest.raises(HeldElsewhereError, match="server:0"):
        second.holds.take(FIRST_TEACHER)

    end_sessions(database, "server:0")
    second.holds.release(second.holds.take(FIRST_TEACHER))  # So the lock is free, and yet what `first` knows is old.
    with pytest.raises(HoldLostError):
        first.save([replace(HEAD, name="stale")], hold, [HEAD.id])
    with pytest.raises(HoldLostError):
        first.delete(HEAD.id, hold)
    assert second.contents().classes == [HEAD]
    assert not second.holds.take(FIRST_TEACHER).is_lost


def test_when_the_database_comes_back_holders_have_time_to_take_their_locks_again(database, stores, monkeypatch):
    first, second = stores
    first.holds.take(FIRST_TEACHER)
    end_sessions(database, "%")
    with pytest.raises(TryAgainError, match="moving between servers"):
        second.holds.take(FIRST_TEACHER)
    monkeypatch.setattr(postgresql_holds, "_RETURNING_SECONDS", 0)
    assert not second.holds.take(FIRST_TEACHER).is_lost


def test_a_class_that_was_handed_over_is_not_written_under_its_old_teachers_hold(database, stores):
    store = stores[0]
    store.save([HEAD], hold := store.holds.take(FIRST_TEACHER), [HEAD.id])
    with psycopg.connect(database) as connection:
        connection.execute("UPDATE classes SET teacher_id = 2")
    with pytest.raises(HoldLostError):
        store.save([replace(HEAD, name="stale")], hold, [HEAD.id])


def test_two_servers_make_different_ids_at_the_same_moment(stores, monkeypatch):
    monkeypatch.setattr("greenroom.rooms.school.time_ns", lambda: 10**18)
    with closing(School(stores[0])) as first, closing(School(stores[1])) as second:
        assert len({school.new_id() for school in (first, second) for _ in range(1000)}) == 2000


def test_a_server_with_another_data_folder_is_refused_while_the_others_run(database, tmp_path):
    ours, other = DataFolder(tmp_path / "ours"), DataFolder(tmp_path / "other")
    with ours.claimed(shared=True), ours.claimed(shared=True), other.claimed(shared=True):
        with pytest.raises(GreenroomError, match="another `greenroom serve` is using it"), ours.claimed():
            pass
        with closing(Store(database)) as first, closing(Store(database)) as second:
            first.holds.announce("server:0", ours.marks())
            with pytest.raises(GreenroomError, match="the server at server:0 uses this database with another data"):
                second.holds.announce("server:1", other.marks())
        end_sessions(database, "%")
        with closing(Store(database)) as moved:
            assert moved.holds.announce("server:1", other.marks()) == []


@pytest.mark.slow
@in_event_loop
async def test_a_teacher_who_has_been_away_may_go_to_any_server(stores, monkeypatch):
    monkeypatch.setattr(limits, "UNUSED_HOLD_SECONDS", 0)
    with closing(School(stores[0])) as first, closing(School(stores[1])) as second:
        await first.hold(FIRST_TEACHER)
        head = (await first.create(FIRST_TEACHER, load_scenario("school_bullying"), "9B", 1)).register.head
        with pytest.raises(HeldElsewhereError):
            await second.join(head.code)
        keeping = asyncio.create_task(first.holding.keep(is_in_use=lambda _: False))
        async with asyncio.timeout(PATIENCE):
            while not second.classes:
                with suppress(HeldElsewhereError):
                    await second.join(head.code)
                await asyncio.sleep(0.05)
        keeping.cancel()
        assert (list(first.classes), list(second.classes)) == ([], [head.id])
