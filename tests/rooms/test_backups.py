"""`greenroom backup` and `greenroom restore`, and the example of a systemd unit."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from classroom import Visit, in_event_loop, serving
from greenroom.base.errors import GreenroomError
from greenroom.base.paths import SCENARIOS
from greenroom.rooms.storage.backups import back_up, restore
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.storage.store import Store
from greenroom.web.common.guards import TOKEN_HEADER
from needs import lacking
from postgres import postgres
from running import COMMAND, _environment

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests/fixtures/backup-format-1.zip"


def picture(colour):
    Image.new("RGB", (4, 4), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def everything_in(place):
    with closing(Store(place)) as store:
        classes = store.contents().classes
        return classes, [store.records_of(each.id) for each in classes], store.teachers.read().teachers


async def command(*arguments):
    process = await asyncio.create_subprocess_exec(*COMMAND, *map(str, arguments), env=_environment())
    assert await process.wait() == 0


@pytest.mark.process
@in_event_loop
async def test_a_backup_taken_during_a_lesson_is_restored_elsewhere_and_the_lesson_goes_on(served, tmp_path):
    (own := served.data / "scenarios" / "backed_up").mkdir()
    (own / "intro.png").write_bytes(picture("red"))
    text = (SCENARIOS / "school_bullying.toml").read_text().replace("[scenario]", '[scenario]\nmedia = "intro.png"')
    (own / "scene.toml").write_text(text)
    async with Visit(served) as visit:
        uploader, director = await visit.director(), await visit.director("backed_up")
        address, headers = f"classes/{uploader.state['class']['id']}/media", {TOKEN_HEADER: served.token}
        assert (await visit.http.post(address, data=picture("blue"), headers=headers)).ok
        lisa = await visit.actor(director, "Lisa")
        await lisa.say("Before the backup")
        backing_up = asyncio.create_task(command("backup", tmp_path / "b.zip", "--data", served.data))
        while not (await asyncio.wait([backing_up], timeout=0.1))[0]:
            await director.say(f"Meanwhile {len(director.lines)}", do="direct")
        await backing_up
        await director.ask("delete")
    shutil.rmtree(own)
    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0

    await command("restore", tmp_path / "b.zip", "--data", tmp_path / "new")
    with serving(tmp_path / "new") as restored:
        assert restored.token == served.token
        async with Visit(restored) as visit:
            again = await visit.connect(lisa.token)
            assert len(again.texts) > 1
            assert again.texts == lisa.texts[: len(again.texts)]
            assert await visit.fetch(again.state["scenario"]["media"]["url"]) == picture("red")
            await again.say("After the restore")
            director = await visit.connect(served.token)
            await director.ask("open", **{"class": uploader.state["class"]["id"]})
            assert await visit.fetch(director.state["class"]["scenario"]["media"]["url"]) == picture("blue")


@pytest.mark.database
def test_a_backup_goes_into_postgresql_and_comes_out_whole_while_someone_writes(tmp_path):
    first, second, third = (DataFolder(tmp_path / name) for name in "abc")
    restore(SAMPLE, first, None)
    classes, records, teachers = everything_in(first.database)
    assert len(teachers) == 2
    assert "I have done nothing to you 🙁" in [getattr(each, "text", None) for each in records[0]]
    with postgres() as server:
        one, two = server.new_database(), server.new_database()
        restore(SAMPLE, second, one)
        with closing(Store(one)) as store, store.engine.begin() as unfinished:
            unfinished.exec_driver_sql("UPDATE lines SET text = 'not committed'")
            assert back_up(second, one, tmp_path / "b.zip") == []
            unfinished.rollback()
        with pytest.raises(GreenroomError, match="already holds classes"):
            restore(tmp_path / "b.zip", third, one)
        restore(tmp_path / "b.zip", third, two)
        assert everything_in(two) == (classes, records, teachers)
    assert (third.of_class(classes[0].id) / classes[0].media).read_bytes().startswith(b"\x89PNG")
    assert any(third.path.glob("teachers/*/scenarios/*.toml"))


@pytest.mark.slow
def test_a_backup_leaves_the_released_database_as_it_is_and_a_restore_upgrades_it(tmp_path):
    (old := DataFolder(tmp_path / "old")).path.mkdir()
    with closing(sqlite3.connect(old.database)) as database:
        database.executescript((ROOT / "tests/fixtures/rooms-format-1.sql").read_text())
        before = list(database.iterdump())
        back_up(old, None, tmp_path / "b.zip")
        assert list(database.iterdump()) == before
    restore(tmp_path / "b.zip", new := DataFolder(tmp_path / "new"), None)
    assert everything_in(new.database) == everything_in(old.database)


def edited(path, changes):
    with ZipFile(SAMPLE) as sample, ZipFile(path, "w") as archive:
        for name, content in ({name: sample.read(name) for name in sample.namelist()} | changes).items():
            archive.writestr(name, content)
    return path


@pytest.mark.slow
def test_a_bad_backup_restores_nothing_and_a_restore_overwrites_nothing(tmp_path):
    whole, folder = SAMPLE.read_bytes(), DataFolder(tmp_path / "new")
    (tmp_path / "short").write_bytes(whole[:-100])
    (tmp_path / "flipped").write_bytes(whole[:600] + bytes(20) + whole[620:])
    later = {"greenroom-backup.json": json.dumps({"format": 99})}
    for file, reason in (
        (tmp_path / "short", "cut short"),
        (tmp_path / "flipped", "is damaged"),
        (edited(tmp_path / "later", later), "a later Greenroom"),
        (edited(tmp_path / "outside", {"scenarios/../../outside.txt": "x"}), "which no backup"),
        (edited(tmp_path / "garbled", {"rooms.sqlite": "garbled" * 100}), "is damaged; restore another"),
    ):
        with pytest.raises(GreenroomError, match=reason):
            restore(file, folder, None)
    with folder.claimed(), pytest.raises(GreenroomError, match="is using it"):
        restore(SAMPLE, folder, None)
    restore(SAMPLE, folder, None)
    with pytest.raises(GreenroomError, match="already holds"):
        restore(SAMPLE, folder, None)
    with pytest.raises(GreenroomError, match="no server has used it"):
        back_up(DataFolder(tmp_path / "mistyped"), None, tmp_path / "b.zip")


@pytest.mark.process
def test_systemd_accepts_the_example_unit_and_greenroom_its_options(tmp_path):
    if not shutil.which("systemd-analyze"):
        lacking("systemd-analyze")
    text = (ROOT / "examples/server/greenroom.service").read_text()
    (unit := tmp_path / "greenroom.service").write_text(text.replace("/opt/greenroom/bin/greenroom", COMMAND[0]))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    arguments = next(line for line in text.splitlines() if line.startswith("ExecStart=")).split()[1:]
    subprocess.run([*COMMAND, *arguments, "--help"], env=_environment(), capture_output=True, check=True)
