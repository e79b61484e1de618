"""Two `greenroom serve` processes on one PostgreSQL behind nginx, and clients that come back as pages do."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

import aiohttp
import psycopg

from classroom import RefusedError, serving
from greenroom.rooms.storage.store import Store
from nginx import nginx, reserved_port
from waiting import PATIENCE, wait_for

_RETRY_SECONDS = 0.25
_ENDINGS = 4401, 4403  # After these a page forgets its seat and its unsent lines.


class Service:
    """`servers` reach each server by its own port, and `front` reaches whichever nginx chooses."""

    def __init__(self, stack, postgres, folder):
        self._stack, self._postgres, self._folder, self._count = stack, postgres, folder, count(1)
        self.database, self.data = postgres.new_database(), folder / "data"
        front, *self._ports = (stack.enter_context(reserved_port()).getsockname()[1] for _ in range(3))
        self._proxy = stack.enter_context(nginx(folder / "nginx", front, self._ports))
        self.servers = [None, None]
        self.start_missing()
        self.front = replace(self.servers[0], url=self._proxy.url, trust=self._proxy.trust)

    def start_missing(self):
        """Together, as a machine that is switched on would start them."""
        missing = [number for number, each in enumerate(self.servers) if not each or each.process.poll() is not None]
        with ThreadPoolExecutor() as pool:
            list(pool.map(self._start, missing))
        wait_for(lambda: all(map(_is_well, self.servers)), "both servers to be able to save")

    def add_teacher(self):
        """Their token."""
        with closing(Store(self.database)) as store:
            return store.teachers.add(f"Teacher {next(self._count)}")

    def rows(self, query, *values):
        with psycopg.connect(self.database) as connection:
            return connection.execute(query, values).fetchall()

    def stored_lines(self, class_id):
        """Those that people typed, as (text, id)."""
        return self.rows("SELECT text, id FROM lines WHERE class_id = %s AND player <> 'ai' ORDER BY id", class_id)

    def holder(self, class_id):
        """The number of the server that has its teacher's lock, or None."""
        names = self.rows(
            "SELECT application_name FROM classes, pg_locks JOIN pg_stat_activity USING (pid) WHERE id = %s "
            "AND datname = current_database() AND locktype = 'advisory' AND objsubid = 1 AND objid = teacher_id",
            class_id,
        )
        return self._ports.index(int(names[0][0].rpartition(":")[2])) if names else None

    @contextmanager
    def cut_off(self, number):
        """That server alone cannot reach the database."""
        link = self._way_to_database(number)
        link.unlink()
        try:
            self.rows(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE %s",
                f"%:{self._ports[number]}",
            )
            yield
        finally:
            link.symlink_to(self._postgres.socket)

    @contextmanager
    def mid_transaction(self, number):
        """That server is waiting for the answer to a query."""
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND application_name LIKE %s"
        with psycopg.connect(self.database) as connection:
            connection.execute("LOCK TABLE teachers")
            wait_for(lambda: self.rows(waiting, f"%:{self._ports[number]}"), "the server to read the teachers")
            yield

    def _way_to_database(self, number):
        socket = Path(self._postgres.socket)
        link = socket.parent / str(self._ports[number]) / socket.name
        if not link.parent.exists():
            link.parent.mkdir()
            link.symlink_to(socket)
        return link

    def _start(self, number):
        port, log = self._ports[number], self._folder / f"server-{number}-{next(self._count)}.log"
        database = f"{self.database.partition('?')[0]}?host={self._way_to_database(number).parent}"
        options = "--database", database, "--public-url", self._proxy.url
        served = self._stack.enter_context(serving(self.data, *options, port=port, log=log))
        self.servers[number] = replace(served, url=f"http://127.0.0.1:{port}/")


def _is_well(served):
    with closing(HTTPConnection("127.0.0.1", served.port)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200


@contextmanager
def several_servers(postgres, folder):
    with ExitStack() as stack:
        yield Service(stack, postgres, folder)


class ReturningClient:
    """As a page does, it connects again when it is cut off, and sends a line under one key until it is answered."""

    def __init__(self, visit, token):
        self.token, self.acknowledged = token, {}  # each line's id, by its text
        self._visit, self._clients = visit, []

    @property
    def heard(self):
        return [message for client in self._clients for message in client.heard]

    async def connected(self):
        async with asyncio.timeout(PATIENCE):
            while not self._clients or self._clients[-1].closed:
                assert not self._clients or self._clients[-1].socket.close_code not in _ENDINGS
                try:
                    self._clients.append(await self._visit.connect(self.token))
                except (ConnectionError, aiohttp.ClientError) as error:
                    if error.args in [(code,) for code in _ENDINGS]:
                        raise AssertionError("told not to come back") from error
                    await asyncio.sleep(_RETRY_SECONDS)
        return self._clients[-1]

    async def until(self, condition):
        """`condition` is given the client of the moment."""
        async with asyncio.timeout(PATIENCE):
            while True:
                with suppress(ConnectionError):
                    client = await self.connected()
                    await client.until(lambda: condition(client))  # noqa: B023 - it is used at once
                    return client

    async def ask(self, do, **fields):
        async with asyncio.timeout(PATIENCE):
            while True:
                try:
                    return await (await self.connected()).ask(do, **fields)
                except RefusedError as refusal:
                    if not refusal.args[1]:
                        raise
                except ConnectionError:
                    pass
                await asyncio.sleep(_RETRY_SECONDS)

    async def say(self, text):
        self.acknowledged[text] = (await self.ask("say", key=secrets.token_hex(8), text=text))["line"]


class Class:
    """A new teacher's class in mid-scene. Whoever is in it comes through the proxy."""

    def __init__(self, state, teacher, pupils):
        self.id, self.code, self.teacher, self.pupils = state["id"], state["code"], teacher, pupils

    @property
    def acknowledged(self):
        return sorted(each for pupil in self.pupils for each in pupil.acknowledged.items())


async def start_class(service, direct, front, roles=("Lisa", "Dave"), rooms=1):
    """`direct` visits the server that is to hold it. The roles that pupils do not take are left out.

    A server that has just been cut off, or is short of time, may drop its pages once more. Real ones come back.
    """
    with suppress(ConnectionResetError):
        return await _start_class(service, direct, front, roles, rooms)
    return await _start_class(service, direct, front, roles, rooms)


async def _start_class(service, direct, front, roles, rooms):
    director = await direct.connect(service.add_teacher())
    await director.ask("create", scenario="school_bullying", rooms=rooms)
    for seat in director.rooms[0]["seats"]:
        await director.ask("cast", role=seat["role"], cast="pupil" if seat["role"] in roles else "off")
    seated = [await direct.actor(director, role, room) for room in range(rooms) for role in roles]
    await director.ask("action")
    teacher, *pupils = (ReturningClient(front, each.token) for each in (director, *seated))
    for each, first in zip((teacher, *pupils), (director, *seated), strict=True):
        await each.connected()
        await first.socket.close()
    return Class(director.state["class"], teacher, pupils)
