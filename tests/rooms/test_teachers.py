"""Teachers' links, shared scenarios, and classes that change hands."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from time import time

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from classroom import RefusedError, Visit, in_event_loop, serving
from greenroom.rooms.records import SchoolClass
from greenroom.rooms.scenario_library import ScenarioLibrary
from greenroom.rooms.school import School
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store
from greenroom.rooms.tokens import digest_of
from places import FIXTURES
from running import invoke
from teachers import new_teacher, teachers, token_in

RELEASED_TOKEN = "sample"
DAY = 24 * 60 * 60


def sample(folder, version, more=""):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "rooms.sqlite")) as old:
        old.executescript((FIXTURES / f"rooms-format-{version}.sql").read_text("utf-8") + more)
    return folder


def old_class(class_id, teacher_id, days):
    return SchoolClass(class_id, f"9{class_id}", f"CODE{class_id}", {}, time() - days * DAY, teacher_id=teacher_id)


@pytest.fixture
def store(tmp_path):
    """As a server left it, with Ana as the second teacher."""
    with closing(Store(tmp_path / "rooms.sqlite")) as opened:
        opened.save_setting("address", "https://drama.example/")
        opened.teachers.add("Ana")
        yield opened


@pytest.mark.process
@in_event_loop
async def test_the_released_link_keeps_its_classes_and_a_new_teacher_has_none_of_them(tmp_path):
    with serving(sample(tmp_path / "data", 1, "INSERT INTO settings VALUES('retention_days', '0');")) as served:
        async with Visit(served) as visit:
            first = await visit.connect(RELEASED_TOKEN)
            assert (served.token, first.state["teacher"], first.state["retention_days"]) == (RELEASED_TOKEN, None, 0)
            assert (len(first.state["classes"]), len(first.state["class"]["alerts"]), bool(first.lines)) == (1, 1, True)
            added = teachers(served, "add", "Ms Okafor")
            assert added.stdout.startswith(f"{served.url}director#token=")
            new = await visit.connect(token_in(added))
            assert (new.state["classes"], new.state["other_alerts"], new.state["retention_days"]) == ([], [], 30)
            await first.until(lambda: first.state["teacher"] == "director")
            assert not any(new.token.encode() in path.read_bytes() for path in served.data.glob("rooms.*"))


@pytest.mark.database
def test_on_postgresql_the_old_link_gets_the_classes_and_teachers_can_be_added_all_at_once(postgres_server):
    url = postgres_server.new_database()
    engine = sa.create_engine(url.replace("postgresql", "postgresql+psycopg", 1))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "greenroom.rooms.storage:migrations")
        command.upgrade(config, "2")
        connection.exec_driver_sql("INSERT INTO settings VALUES ('director', 'old'), ('retention_days', '7')")
        connection.exec_driver_sql("INSERT INTO classes VALUES (5, '9B', 'ABC234', '{}', 0, false, true, NULL)")
    engine.dispose()

    def add(name):
        with closing(Store(url)) as own:
            return own.teachers.add(name)

    with closing(Store(url)) as store, ThreadPoolExecutor(3) as pool:
        tokens = list(pool.map(add, "abc"))
        reading = store.teachers.read()
    first, *added = reading.teachers
    assert (first.token_digest, first.retention_days, reading.teacher_of_class) == (digest_of("old"), 7, {5: first.id})
    assert {each.token_digest for each in added} == set(map(digest_of, tokens))


def test_a_database_of_the_fourth_version_keeps_its_teachers(tmp_path):
    with closing(Store(sample(tmp_path, 4) / "rooms.sqlite")) as store:
        reading = store.teachers.read()
    assert [(each.name, each.is_withdrawn, each.shared) for each in reading.teachers] == [
        ("director", True, []),
        ("Ms Okafor", False, ["the_lost_phone"]),
    ]
    assert set(reading.teacher_of_class.values()) == {1, 2}


def test_a_new_link_at_the_start_is_the_first_teachers_alone(store):
    store.teachers.withdraw(1)
    _, ana = store.teachers.read().teachers
    with closing(School(store, new_link=True)) as school:
        assert (school.teachers.find(school.teachers[1].printed_token).id, school.teachers[2]) == (1, ana)


@in_event_loop
async def test_each_teacher_chooses_how_long_only_their_own_classes_are_kept(store):
    store.save([old_class(1, 1, days=10), old_class(2, 2, days=10), old_class(3, 1, days=40)])
    with closing(School(store)) as school:
        await school.teachers.keep_for(2, 7)
        assert sorted(await school.expired()) == [2, 3]


def test_a_server_that_has_not_heard_of_a_hand_over_does_not_undo_it(store):
    store.save([head := old_class(1, 1, days=0)])
    store.teachers.hand_over([1], 2)
    store.save([replace(head, locked=True)])
    assert store.contents().classes == [replace(head, locked=True, teacher_id=2)]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["add", " ANA "], "called 'ANA' already"),
        (["add", " "], "1 to 40 printable"),
        (["add", "a\x1b[2J"], "1 to 40 printable"),
        (["rename", "director", "ana"], "already"),
        (["withdraw", "Anna"], "did you mean 'Ana'"),
        (["hand-over", "Ana", "ana"], "name another teacher"),
        (["hand-over", "Ana", "Gone"], "is withdrawn"),
        (["hand-over", "Ana", "director", "--class", "CODE1"], "unknown join code"),
        (["hand-over", "Ana", "director"], "'92' would be deleted"),
    ],
)
def test_a_mistaken_command_is_explained_and_changes_nothing(store, tmp_path, arguments, complaint):
    store.teachers.add("Gone")
    store.teachers.withdraw(3)
    store.save([old_class(1, 1, days=0), old_class(2, 2, days=40), old_class(3, 2, days=0)])
    before = store.teachers.read()
    done = invoke("teachers", *arguments, "--data", tmp_path)
    assert (done.returncode, done.stdout, store.teachers.read()) == (2, "", before)
    assert complaint in done.stderr


def test_no_link_is_given_for_a_folder_that_no_server_uses(tmp_path):
    done = invoke("teachers", "add", "Ana", "--data", tmp_path / "mistyped")
    assert (done.returncode, "same --data" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_teachers_and_their_classes_are_listed(store, tmp_path):
    store.save([old_class(1, 2, days=0)])
    for arguments in (["rename", "ana", "Ms Sá"], ["withdraw", "director"]):
        invoke("teachers", *arguments, "--data", tmp_path)
    rows = [line.split(maxsplit=2) for line in invoke("teachers", "list", "--data", tmp_path).stdout.splitlines()]
    assert rows[1:] == [["withdrawn", "0", "director"], ["works", "1", "Ms Sá"]]
    assert "CODE1" in invoke("teachers", "list", "ms sá", "--data", tmp_path).stdout


@pytest.mark.process
@in_event_loop
async def test_a_lesson_outlasts_a_replaced_link_waits_while_it_is_withdrawn_and_goes_on_when_handed_over(served):
    async with Visit(served) as visit:
        leaver, cover = await new_teacher(visit), await new_teacher(visit)
        name = leaver.state["teacher"]
        await leaver.ask("create", scenario="school_bullying", rooms=1)
        lisa = await visit.actor(leaver, "Lisa")
        again = await visit.connect(token_in(teachers(served, "replace", name)))
        assert await leaver.until_closed() == 4401
        await lisa.say("one")
        await again.until(lambda: again.texts == ["one"])

        teachers(served, "withdraw", name)
        await again.until_closed()
        with pytest.raises(RefusedError, match="until it has a teacher"):
            await lisa.say("I want to kill myself")
        assert (await visit.http.post("join", json={"code": again.state["class"]["code"]})).status == 403

        teachers(served, "hand-over", name, cover.state["teacher"])
        (alert,) = await cover.until(lambda: cover.state["other_alerts"])
        await cover.ask("open", **{"class": alert["class"]})
        await lisa.say("two")
        await cover.until(lambda: cover.texts == ["one", "two"])

        back = await visit.connect(token_in(teachers(served, "replace", name)))
        assert back.state["classes"] == []
        teachers(served, "hand-over", cover.state["teacher"], name, "--class", cover.state["class"]["code"].lower())
        await cover.until(lambda: (cover.state["class"], cover.state["other_alerts"], cover.lines) == (None, [], {}))


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def write_scenarios(folder):
    (folder / "media").mkdir(parents=True)
    for name in ("trip", "private"):
        (folder / f"{name}.toml").write_text(f'[scenario]\nmedia = "media/{name}.png"\n[cast.Ana]\n')
        (folder / "media" / f"{name}.png").touch()


@in_event_loop
async def test_a_shared_scenario_is_copied_with_its_own_files_and_no_others(store, tmp_path):
    write_scenarios(tmp_path / "scenarios")
    with closing(School(store)) as school:
        library = ScenarioLibrary(DataFolder(tmp_path), school.teachers)
        await library.share(1, "trip", True)
        copy = await library.make(2, "My trip", "1/trip", keep_lines=True)
        await library.delete(1, "trip")
        assert files_in(tmp_path / "teachers/2/scenarios") == ["my_trip/media/trip.png", "my_trip/scene.toml"]
        assert (await library.load(2, copy)).title == "My trip"
        assert await library.make(1, "Trip", None, keep_lines=False) == "trip"
        await library.look([1, 2])
        assert [each for each in library.offered_to(2) if each["by"]] == [], "a new one of the same name is private"


def test_a_leavers_scenarios_are_copied_once(store, tmp_path):
    write_scenarios(tmp_path / "scenarios")
    first, second = (
        invoke("teachers", "hand-over", "director", "Ana", "--scenarios", "--data", tmp_path) for _ in "12"
    )
    assert (first.stdout.count("a copy of"), second.stderr.count("not copied")) == (2, 2)
    assert len(files_in(tmp_path / "teachers/2/scenarios")) == 4


@pytest.mark.process
@in_event_loop
async def test_a_scenario_is_offered_to_others_only_while_it_is_shared(served):
    def offered():
        return [each for each in other.state["scenarios"] if each["by"] == owner.state["teacher"]]

    async with Visit(served) as visit:
        other, owner = await new_teacher(visit), await new_teacher(visit)
        number = len(teachers(served, "list").stdout.splitlines()) - 1
        write_scenarios(served.data / f"teachers/{number}/scenarios")
        await owner.ask("share_scenario", scenario="trip")
        (shared,) = await other.until(offered)
        await other.ask("create", scenario=shared["name"], rooms=1)
        for verb in ("edit", "delete_scenario", "share_scenario"):
            with pytest.raises(RefusedError, match="not yours"):
                await other.ask(verb, scenario=shared["name"])
        await owner.ask("share_scenario", scenario="trip", shared=False)
        await other.until(lambda: not offered())
        for name in (shared["name"], f"{number}/private", f"../teachers/{number}/scenarios/private"):
            for verb, fields in (("create", {"rooms": 1}), ("edit", {"name": "Mine"})):
                with pytest.raises(RefusedError, match=r"No scenario of that name is shared|unknown scenario"):
                    await other.ask(verb, scenario=name, **fields)
        assert other.state["class"]["scenario"]["title"] == "Trip"
