"""greenroom sweep, with real processes and a real Dask cluster."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256

import av
import psutil
import pytest
from PIL import Image

from greenroom import GreenroomError
from greenroom.lab.sweeps.conditions import read_sweep
from greenroom.lab.sweeps.jobs import make_jobs
from greenroom.lab.sweeps.running import perform
from greenroom.lab.sweeps.workers import run_locally
from motion_files import bvh
from outside_data import data_file
from places import FIXTURES
from running import COMMAND, greenroom, invoke
from waiting import PATIENCE, wait_for

SCENE = """
script = "events.jsonl"
[cast.lisa]
[cast.Dave]
[relationships.Dave.lisa]
kind = "{kind}"
"""
KINDS = '"relationships.dave.lisa.kind" = ["friend", "bully"]'


def study(folder, vary=KINDS, head="seconds = 6\nseeds = [1, 2]", scene=SCENE):
    folder = folder / "étude n° 1"
    folder.mkdir(exist_ok=True)
    (folder / "scene.toml").write_text(scene.replace("{kind}", "friend"))
    (folder / "events.jsonl").write_text('{"at": 1, "type": "emotion", "character": "lisa", "emotion": "sad"}\n')
    (folder / "sweep.toml").write_text(f'scene = "scene.toml"\n{head}\n[vary]\n{vary}\n')
    return folder / "sweep.toml"


def traces(folder):
    return {path.name: path.read_bytes() for path in (folder / "traces").glob("[!.]*")}


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in (folder / "traces").glob("[!.]*")}


def expected_traces(sweep):
    return {f"{job.name}.csv": perform(job).files[f"traces/{job.name}.csv"] for job in make_jobs(*read_sweep(sweep))}


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    sweep = study(tmp_path_factory.mktemp("finished"))
    done = greenroom("sweep", sweep, "-o", sweep.parent / "out")
    assert (done.returncode, done.stdout) == (0, "")
    assert "4/4" in done.stderr
    return sweep, sweep.parent / "out"


@pytest.mark.process
def test_a_run_s_trace_is_what_simulate_gives(finished):
    sweep, out = finished
    (sweep.parent / "bully.toml").write_text(SCENE.replace("{kind}", "bully"))
    alone = invoke("simulate", sweep.parent / "bully.toml", "--seconds", 6, "--seed", 2, "--trace", "-")
    assert traces(out)["kind-bully_seed-2.csv"].decode() == alone.stdout
    assert len(set(traces(out).values())) == 4


@pytest.mark.process
def test_the_summary_agrees_with_the_traces(finished):
    _, out = finished
    rows = list(csv.DictReader((out / "summary.csv").read_text().splitlines()))
    assert len(rows) == 8
    for row in rows:
        ticks = list(csv.DictReader(traces(out)[row["run"] + ".csv"].decode().splitlines()))
        own = [float(each["shown_intensity"]) for each in ticks if each["character"] == row["character"]]
        assert float(row["shown_intensity"]) == pytest.approx(sum(own) / 60)
        assert float(row["looked_at"]) == pytest.approx(sum(each["focus"] == row["character"] for each in ticks) / 60)
        assert sum(float(value) for key, value in row.items() if key.startswith("showing_")) == pytest.approx(1)
        if row["character"] == "Dave":
            assert (float(row["showing_happiness"]) > 0) == (row["relationships.dave.lisa.kind"] == "bully")
    assert Image.open(out / "plots" / "relationships.dave.lisa.kind.png").width > 600


@pytest.mark.process
def test_the_manifest_s_hashes_are_true(finished):
    sweep, out = finished
    manifest = json.loads((out / "manifest.json").read_text())
    assert [run["seed"] for run in manifest["runs"]] == [1, 2, 1, 2]
    assert manifest["versions"]["greenroom"]
    assert list(manifest["sha256"]) == ["sweep.toml", "scene.toml", "events.jsonl"]
    for folder, hashes in [(sweep.parent, manifest["sha256"]), *((out, run["sha256"]) for run in manifest["runs"])]:
        assert hashes == {name: sha256((folder / name).read_bytes()).hexdigest() for name in hashes}


@pytest.mark.process
@pytest.mark.thorough
def test_only_new_and_damaged_runs_are_made_and_other_inputs_are_refused(finished, tmp_path):
    out = shutil.copytree(finished[1], tmp_path / "out")
    (out / "traces" / "kind-friend_seed-1.csv").write_text("cut short")
    before = stamps(out)
    sweep = study(tmp_path, head="seconds = 6\nseeds = [1, 2, 3]")
    assert "3 of 6 runs are done already" in greenroom("sweep", sweep, "-o", out).stderr
    assert sum(stamps(out)[name] == stamp for name, stamp in before.items()) == 3
    assert traces(out) == expected_traces(sweep)

    kept, sweep = traces(out), study(tmp_path, head="seconds = 2\nseeds = [1]")
    refused = invoke("sweep", sweep, "-o", out)
    assert (refused.returncode, traces(out)) == (2, kept)
    assert "--redo" in refused.stderr


@pytest.mark.process
@pytest.mark.thorough
def test_it_resumes_after_a_kill_and_leaves_no_worker_behind(tmp_path):
    sweep, out = study(tmp_path, head="seconds = 60\nseeds = [1, 2, 3, 4]"), tmp_path / "out"
    with started(*COMMAND, "sweep", sweep, "-o", out, "--processes", 1, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"1/8")
        children = psutil.Process(process.pid).children()
    wait_for(lambda: not any(each.is_running() and each.status() != "zombie" for each in children), "workers to end")
    whole = {path.stem + ".csv" for path in (out / ".runs").glob("[!.]*")}
    before = stamps(out)
    assert 0 < len(whole) < 8
    assert greenroom("sweep", sweep, "-o", out).returncode == 0
    assert all(stamps(out)[name] == before[name] for name in whole)
    assert traces(out) == expected_traces(sweep)


@pytest.mark.process
def test_a_trace_that_is_deleted_while_the_sweep_runs_is_reported(tmp_path):
    sweep, out = study(tmp_path, head="seconds = 20\nseeds = [1, 2]"), tmp_path / "out"
    with started(*COMMAND, "sweep", sweep, "-o", out, "--processes", 1, stderr=subprocess.PIPE) as process:
        first = process.stderr.readline().split()[1].decode()
        (out / "traces" / f"{first}.csv").unlink()
        assert f"{first}: its files were deleted" in process.stderr.read().decode()
        assert process.wait() == 2


@pytest.mark.cluster
@pytest.mark.thorough
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(tmp_path):
    """Its workers start elsewhere, and the study's folder is taken away once the client has read it."""
    scene = 'backdrop = "wall.png"' + SCENE
    sweep, out = study(tmp_path, head="seconds = 60\nseeds = [1, 2, 3, 4]", scene=scene), tmp_path / "out"
    Image.new("RGB", (8, 8), "teal").save(sweep.parent / "wall.png")
    expected, address = expected_traces(sweep), tmp_path / "scheduler.json"
    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", address]
    with ExitStack() as stack:
        hub = stack.enter_context(started(*dask, "scheduler", "--port", 0, *local, stderr=subprocess.DEVNULL))
        wait_for(lambda: address.exists() and address.read_text().rstrip().endswith("}"), "the scheduler")
        scheduler = json.loads(address.read_text())["address"]
        with started(*COMMAND, "sweep", sweep, "-o", out, "--scheduler", scheduler, stderr=subprocess.PIPE) as client:
            assert b"has no workers" in client.stderr.readline()
            workers = []
            for name in ("first", "second"):
                (home := tmp_path / name).mkdir()
                options = {"cwd": home, "env": os.environ | {"TMPDIR": str(home)}, "stderr": subprocess.PIPE}
                workers.append(
                    stack.enter_context(started(*dask, "worker", "--no-nanny", "--nthreads", 1, *local, **options))
                )
            for worker in workers:
                assert any(b"Registered to" in line for line in worker.stderr)
            assert client.stderr.readline().startswith(b"1/8")
            shutil.rmtree(sweep.parent)
            workers[0].send_signal(signal.SIGKILL)
            assert client.wait(5 * PATIENCE) == 0, client.stderr.read()
        sweep = study(tmp_path, head="seconds = 6000")
        again = "sweep", sweep, "-o", tmp_path / "again", "--scheduler", scheduler
        workers[1].kill()
        with started(*COMMAND, *again, stderr=subprocess.PIPE) as client:
            assert b"has no workers" in client.stderr.readline()
            hub.kill()
            said = client.communicate(timeout=5 * PATIENCE)[1]
            assert (client.returncode, b"Traceback" in said, b"error: --scheduler" in said) == (2, False, True), said
    assert traces(out) == expected
    assert all(json.loads((out / "manifest.json").read_text())["sha256"].values())


@pytest.mark.graphics
def test_a_video_is_made_from_carried_files_alone(tmp_path):
    head = 'seconds = 0.5\nvideo = { size = "160x90", fps = 4, tags = false, chart = false, colours = "felt" }'
    sweep = study(tmp_path, "", head, 'backdrop = "wall.png"' + SCENE)
    Image.new("RGB", (8, 8), "#ff0000").save(sweep.parent / "wall.png")
    (job,) = make_jobs(*read_sweep(sweep))
    shutil.rmtree(sweep.parent)
    (tmp_path / "video.mp4").write_bytes(perform(job).files["videos/seed-0.mp4"])
    with av.open(tmp_path / "video.mp4") as video:
        frames = [frame.to_image() for frame in video.decode(video=0)]
    assert [frame.size for frame in frames] == [(160, 90)] * 2
    red, green, _ = frames[0].getpixel((2, 2))
    assert red > 200 > 60 > green


def split_in_two(glb, gltf):
    """The same model, with its buffer in a folder beside it."""
    data = glb.read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    document = json.loads(data[20:end])
    document["buffers"][0]["uri"] = "side%20files/é.bin"
    (gltf.parent / "side files").mkdir(parents=True)
    (gltf.parent / "side files" / "é.bin").write_bytes(data[end + 8 :])
    gltf.write_text(json.dumps(document))


@pytest.mark.slow
def test_files_named_by_links_dots_and_full_paths_are_carried_and_may_move(tmp_path):
    top, outside = tmp_path / "top", tmp_path / "wave.bvh"
    split_in_two(FIXTURES / "avatar/boxes.glb", top / "assets" / "boxes.gltf")
    outside.write_text(bvh(seconds=1))
    scene = f"""
        [cast.lisa]
        avatar = "link/boxes.gltf"
        [cast.dave]
        avatar = "../assets/boxes.gltf"
        personality = {{ neuroticism = 0.5 }}
        [clips.wave]
        file = '{outside}'
        emotions = ["neutral"]
        [crowd]
        count = 5
        area = [9, 9]
    """
    sweep = study(top, "", "seconds = 1", scene)
    (sweep.parent / "link").symlink_to("../assets")
    alone = invoke("simulate", sweep.parent, "--seconds", 1, "--trace", "-").stdout
    (job,) = make_jobs(*read_sweep(sweep))
    moved = top.rename(tmp_path / "moved") / sweep.relative_to(top)
    assert list(make_jobs(*read_sweep(moved))) == [job]
    shutil.rmtree(tmp_path / "moved")
    outside.unlink()
    assert sorted(name.partition("/")[2] for name in job.files) == ["boxes.gltf", "side files/é.bin", "wave.bvh"]
    assert perform(job).files["traces/seed-0.csv"].decode() == alone


def test_the_buffers_of_linked_motion_are_carried(tmp_path):
    split_in_two(data_file("motion", "three_vrm_test.vrma"), tmp_path / "assets" / "move.gltf")
    sweep = study(tmp_path, "", "seconds = 0.2", SCENE + '[clips.move]\nfile = "link/move.gltf"')
    (sweep.parent / "link").symlink_to("../assets")
    (job,) = make_jobs(*read_sweep(sweep))
    shutil.rmtree(tmp_path / "assets")
    assert perform(job).files["traces/seed-0.csv"].count(b"\n") == 5


def test_faulty_motion_is_found_before_anything_runs(tmp_path):
    sweep = study(tmp_path, '"clips.wave.start" = [0, 50]', scene=SCENE + '[clips.wave]\nfile = "wave.bvh"')
    (sweep.parent / "wave.bvh").write_text(bvh(seconds=1))
    with pytest.raises(GreenroomError, match=r"with clips\.wave\.start = 50"):
        read_sweep(sweep)


@dataclass(frozen=True)
class Fatal:
    """A job that ends whichever process receives it."""

    name: str = "fatal"

    def __reduce__(self):
        return os._exit, (1,)


@pytest.mark.process
@pytest.mark.thorough
def test_a_run_that_kills_its_worker_takes_no_other_with_it(tmp_path):
    (job,) = make_jobs(*read_sweep(study(tmp_path, "", "seconds = 60")))
    outcomes = {each.name: outcome for each, outcome in run_locally([Fatal(), job], 2)}
    assert "died each time" in outcomes["fatal"]
    assert list(outcomes["seed-0"].files) == ["traces/seed-0.csv"]


@pytest.mark.parametrize(
    ("vary", "names"),
    [
        ('relationships.DAVE.lisa.kind = ["rival"]\nmodels.gaze = ["none"]', ["kind-rival_gaze-none"]),
        ('"cast.lisa.position" = [[0, 1], [1, 0]]', ["position--0-1-", "position--1-0-"]),
        ('title = ["A/B", "a/b"]', ["title-a-b-", "title-a-b-"]),
    ],
)
def test_any_setting_can_vary_and_names_its_runs_apart(tmp_path, vary, names):
    _, conditions = read_sweep(study(tmp_path, vary))
    assert [re.sub("[0-9a-f]{6}$", "", each.name) for each in conditions] == names
    assert len({each.name for each in conditions}) == len({each.scene.model_dump_json() for each in conditions})


def test_one_weight_in_a_list_can_vary(tmp_path):
    scene = SCENE + 'responses = [{ sees = "sadness", feels = "joy", weight = 0.1 }]'
    _, conditions = read_sweep(
        study(tmp_path, '"relationships.dave.lisa.responses[0].weight" = [-0.5, 1]', scene=scene)
    )
    assert [each.scene.relationships["Dave"]["lisa"].responses[0].weight for each in conditions] == [-0.5, 1]


@pytest.mark.parametrize(
    ("head", "vary", "message"),
    [
        ("", '"relationships.dave.lisa.kind" = ["friend", "rivl"]', "did you mean 'rival'"),
        ("", '"relationships.dave.lisa.knd" = ["friend"]', "did you mean 'kind'"),
        ("", '"cast.lsa.facing" = [10]', "did you mean 'lisa'"),
        ("", '"script.name" = ["a"]', "script has no 'name'"),
        ("", 'script = ["missing.jsonl"]', "missing.jsonl: cannot be read"),
        ("", '"events.smile.intensity" = [1]', "no event in events.jsonl has the id 'smile'"),
        ("", '"events.smile" = [1]', "one of its fields"),
        ("", 'set = "park"', "should be a list"),
        ("", "seed = [1, 2]", "`seeds`"),
        ("", "glances = [true, true]", "twice"),
        ("", '"models" = [{}]\n"models.gaze" = ["none"]', "the same thing"),
        ("", "\n".join(f"key{n} = [1]" for n in range(65)), "limit of 64 keys"),
        ("seeds = []", "", "seeds"),
        ("seeds = [1, 1]", "", "twice"),
        ("secnds = 3", "", "did you mean 'seconds'"),
        ('video.camera = "closeup:nobody"', "", "video.camera"),
        (f"seeds = {list(range(200))}", f'"cast.lisa.facing" = {list(range(200))}', "40,000 runs"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_before_anything_runs(tmp_path, head, vary, message):
    with pytest.raises(GreenroomError, match=r"sweep\.toml, line \d+: .*" + re.escape(message)):
        read_sweep(study(tmp_path, vary, head))


def test_someone_else_s_results_are_not_replaced(tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    assert invoke("sweep", study(tmp_path), "-o", tmp_path).returncode == 2
    assert (tmp_path / "summary.csv").read_text() == "mine"


def test_check_reads_a_sweep(tmp_path):
    assert "sweep.toml: ok, a sweep of 4 runs" in invoke("check", study(tmp_path).parent).stdout
