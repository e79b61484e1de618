"""`greenroom teachers`, run beside a server."""

import secrets

from running import invoke


def teachers(served, *arguments):
    done = invoke("teachers", *arguments, "--data", served.data)
    assert done.returncode == 0, done.stderr
    return done


def token_in(done):
    return done.stdout.strip().partition("#token=")[2]


async def new_teacher(visit):
    """Their open page. Its state has their name, which no other test on the same server uses."""
    return await visit.connect(token_in(teachers(visit.served, "add", f"Teacher {secrets.token_hex(4)}")))
