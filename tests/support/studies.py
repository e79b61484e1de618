"""Small studies, and participants who are programs. Every answer that they give is marked as automated."""

import csv
import io
import json
import secrets
import shutil
import subprocess
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path
from urllib.error import HTTPError

from greenroom.lab.studies import messages
from greenroom.lab.studies.participation import Participation
from greenroom.lab.studies.results.files import csv_file
from greenroom.lab.studies.results.rows import tidy
from greenroom.lab.studies.storage.opening import open_results
from greenroom.lab.studies.study import load_study
from places import FIXTURES
from running import COMMAND, web_server
from waiting import PATIENCE

SAMPLE = FIXTURES / "study-format-1"
RATING = '[[questions]]\nname = "rating"\ntype = "scale"\ntext = "How good?"\n'


def sample_copy(folder):
    """A real sweep of eight tiny videos, with a questionnaire that uses every key."""
    return Path(shutil.copytree(SAMPLE, folder, ignore=shutil.ignore_patterns("answers.*")))


def swept(folder, vary, seeds=(0,), questionnaire=RATING):
    """A sweep's folder of any shape. Its videos are not played, so each holds only its name."""
    (folder / "videos").mkdir(parents=True, exist_ok=True)
    runs = []
    for *values, seed in product(*vary.values(), seeds):
        name = "_".join([*values, str(seed)])
        (folder / f"videos/{name}.mp4").write_text(name)
        files = {f"videos/{name}.mp4": sha256(name.encode()).hexdigest()}
        runs.append({"run": name, "seed": seed, "values": dict(zip(vary, values, strict=True)), "sha256": files})
    (folder / "manifest.json").write_text(json.dumps({"format": 1, "sweep": {"video": {}}, "runs": runs}))
    if questionnaire is not None:
        (folder / "questionnaire.toml").write_text(f'consent = "Agreed?"\n{questionnaire}', encoding="utf-8")
    return folder


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


class Session:
    """A study's rules and its store, on a clock that a test moves."""

    def __init__(self, study, results):
        self.study, self.results, self.now = study, results, 1_800_000_000.0
        self.rules = Participation(study, results, lambda: self.now)

    def join(self, recruit_id=None):
        token = secrets.token_hex(24)
        self.rules.join(token, messages.Join(study=self.results.name, recruit_id=recruit_id, automated=True))
        return token

    def send(self, token, page, *answers):
        return self.rules.submit(token, messages.Submit(page=page, answers=[{"answer": each} for each in answers]))

    def finish(self, token, answer=lambda question, values: 4):
        """`answer` is given each question as it is shown, and the values of the video before it."""
        while page := self.rules.standing(token).page:
            video = self.rules.video(token, page.index)
            self.send(token, page.index, *(answer(each, video and video.values) for each in page.questions))
        return token

    def rows(self):
        return tidy(self.study, self.results, *self.results.store.everything(), self.now)

    def table(self, name, with_failed=True):
        return table(csv_file(name, self.study, self.rows(), with_failed))


@contextmanager
def session(folder, **options):
    study = load_study(folder)
    with open_results(study, **options) as results:
        yield Session(study, results)


@dataclass
class ServedStudy:
    address: str
    link: str
    process: subprocess.Popen | None = None

    @property
    def token(self):
        return self.link.partition("#token=")[2]

    def ask(self, path, token="", body=None):
        """The response, with its `status`, `headers` and `body`. A body that is not bytes is sent as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, {"Greenroom-Token": token})
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE)
        except HTTPError as refusal:
            response = refusal
        with response:
            response.body = response.read()
        return response


@contextmanager
def study_process(folder, *arguments, port=0):
    log, command = folder.with_name(f"{folder.name}.log"), [*COMMAND, "study", folder, "--port", str(port), *arguments]
    with web_server(command, log) as (addresses, process):
        yield ServedStudy(*addresses, process)
