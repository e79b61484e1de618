"""Materials and expressions as pixels, in Panda3D and in a browser."""

import io
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from box_avatars import Rig, png
from browsers import paused_stage, serving
from displays import changed_share
from greenroom.content.animation.faces import FACE
from greenroom.content.scenes.sets import Light
from greenroom.motion.body import quaternions as q
from greenroom.motion.proportions import body_of
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.view.gl.engine import Engine
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.scene import figures
from waiting import wait_for

SIZE = 480, 270
CAMERA = Camera((0, 1.65, 8), (0, 1.65, 0), 14)
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
PLACES = dict(
    zip(
        ("plain", "moved", "turned", "cut", "sheer", "back", "both", "tinted", "toon", "hidden", "joyful"),
        np.linspace(-1.25, 1.25, 11),
        strict=True,
    )
)


def swatches():
    """A row of panels, each with one feature of a material and a blue one behind it."""
    rig, quarters = Rig().shapes("x"), Image.new("RGBA", (16, 16), WHITE)
    quarters.paste(RED, (0, 0, 8, 8))
    quarters.paste(GREEN, (8, 0, 16, 8))
    quarters.paste((255, 255, 255, 40), (0, 8, 8, 16))
    texture = rig.add("textures", extensions={"EXT_texture_webp": {"source": 0}})
    rig.add("images", bufferView=rig.view(png(quarters, kind="WEBP")))

    def unlit(colour=(1, 1, 1, 1), transform=None, **more):
        use = {"baseColorTexture": {"index": texture, "extensions": {"KHR_texture_transform": transform}}}
        surface = {"baseColorFactor": colour} | ({} if transform is None else use)
        return {"pbrMetallicRoughness": surface, "extensions": {"KHR_materials_unlit": {}}, **more}

    always_shaded = {"VRMC_materials_mtoon": {"shadeColorFactor": [0, 1, 0], "shadingShiftFactor": -2}}
    rig.panel(PLACES["joyful"], unlit(transform={}))
    rig.panel(PLACES["plain"], unlit(transform={}))
    rig.panel(PLACES["moved"], unlit(transform={"offset": [0.5, 0], "scale": [0.5, 0.5]}))
    rig.panel(PLACES["turned"], unlit(transform={"rotation": np.pi / 2}))
    rig.panel(PLACES["cut"], unlit(transform={"offset": [0, 0.5]}, alphaMode="MASK"))
    rig.panel(PLACES["sheer"], unlit((1, 0, 0, 0.5), alphaMode="BLEND"))
    rig.panel(PLACES["back"], unlit((1, 0, 0, 1)), backwards=True)
    rig.panel(PLACES["both"], unlit((1, 0, 0, 1), doubleSided=True), backwards=True)
    rig.panel(PLACES["tinted"], unlit((1, 1, 0, 1)), COLOR_0=rig.accessor([(0, 1, 1)] * 4))
    rig.panel(PLACES["toon"], {"extensions": always_shaded})
    rig.panel(PLACES["hidden"], unlit((1, 0, 0, 1)), name="Big Hat")
    for x in PLACES.values():
        rig.panel(x, unlit((0, 0, 1, 1)), z=0.28)
    slid = {"textureTransformBinds": [{"material": 0, "offset": [0.5, 0]}]}
    rig.json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = rig.accessor([(0.3, 0, 0)] * 8 * len(rig.joints))
    return rig.vrm({"happy": rig.bind(0, isBinary=True, **slid)})


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swatches")
    swatches().save(folder / "a.vrm")
    (folder / "scene.toml").write_text('[cast.a]\navatar = "a.vrm"\nhide = ["*hat"]\nposition = [0, 0]\nfacing = 0')
    return folder / "scene.toml"


def in_t_pose(frame, smile=0):
    body, faces = body_of(frame.figures[0].look), np.zeros_like(frame.faces)
    faces[:, FACE["smile"]] = smile
    rotations = np.broadcast_to(q.IDENTITY, frame.pose.rotations.shape)
    return replace(
        frame, pose=replace(frame.pose, positions=body.rest[None] * body.scale, rotations=rotations), faces=faces
    )


def colour_at(picture, x, y=1.7, z=0.3):
    across, up, _, w = CAMERA.view_projection(SIZE) @ (x, y, z, 1)
    return picture.getpixel((int((1 + across / w) / 2 * SIZE[0]), int((1 - up / w) / 2 * SIZE[1])))


@pytest.mark.graphics
def test_materials_and_expressions_are_drawn_as_the_file_says(scene):
    frame = paused_stage(scene).frame()
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        calm, happy = (renderer.draw(in_t_pose(frame, smile), CAMERA) for smile in (0, 1))
    top_left = {name: colour_at(calm, x - 0.05) for name, x in PLACES.items()}
    red, green, blue = top_left.pop("toon")
    assert green > 200 > 10 > red + blue
    expected = {"plain": RED, "moved": GREEN, "turned": WHITE, "sheer": (128, 0, 128), "both": RED, "tinted": GREEN}
    expected |= {"cut": BLUE, "back": BLUE, "hidden": BLUE, "joyful": RED}
    assert top_left == {name: pytest.approx(colour, abs=6) for name, colour in expected.items()}
    assert colour_at(happy, PLACES["joyful"] - 0.05) == pytest.approx(GREEN, abs=6)
    assert colour_at(happy, 0.3, 1.15, 0) == pytest.approx(colour_at(calm, 0, 1.15, 0), abs=6)
    assert colour_at(happy, 0.3, 1.15, 0) != pytest.approx(colour_at(calm, 0.3, 1.15, 0), abs=6)


@pytest.mark.graphics
def test_the_window_draws_on_while_an_avatar_is_read(scene, monkeypatch):
    frame, may_finish, unpack = paused_stage(scene).frame(), threading.Event(), figures.unpack
    monkeypatch.setattr(figures, "unpack", lambda *given: may_finish.wait() and unpack(*given))
    engine = Engine.offscreen((160, 90))
    try:
        empty, cast = engine.capture(), figures.Figures(engine.root, "light", wait=False)

        def drawn():
            cast.update([frame.figures[0].look], frame.pose, frame.faces)
            return changed_share(empty, engine.capture())

        assert not drawn()
        may_finish.set()
        wait_for(drawn, "the avatar")
    finally:
        engine.close()


def test_a_browser_draws_the_same_picture(scene, open_page):
    live = paused_stage(scene, 0, {"type": "emotion", "character": "a", "emotion": "joy", "intensity": 1})
    frame = live.frame()
    with serving(live) as server:
        page = open_page(server.url + "?quality=full", SIZE)
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-state", "paused")
        page.locator(".tag, .notice").evaluate_all("all => all.forEach(it => it.style.opacity = 0)")
        seen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    camera = ShotChooser().shot(frame, SIZE).camera()
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        same, blank = (renderer.draw(replace(frame, faces=frame.faces * each), camera) for each in (1, 0))
    assert changed_share(seen, same) < 0.004 < changed_share(seen, blank)


@pytest.mark.graphics
def test_a_toon_material_goes_from_shade_to_light_in_a_straight_line(tmp_path):
    shares, rig = np.array([1, 0.15, 0.3, 0.5, 0.85]), Rig()
    facing = q.unit(np.array(Light().direction))[2]
    for x, share in zip(PLACES.values(), shares, strict=False):
        toon = {"shadeColorFactor": [0, 0, 0], "shadingToonyFactor": 0, "shadingShiftFactor": 2 * share - 1 - facing}
        rig.panel(x, {"extensions": {"VRMC_materials_mtoon": toon}})
    rig.vrm().save(tmp_path / "a.vrm")
    Image.new("RGB", (16, 9)).save(tmp_path / "plain.png")  # A backdrop brings the plain light.
    scene = 'backdrop = "plain.png"\n[cast.a]\navatar = "a.vrm"\nposition = [0, 0]\nfacing = 0'
    (tmp_path / "scene.toml").write_text(scene)
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        picture = renderer.draw(in_t_pose(paused_stage(tmp_path / "scene.toml").frame()), CAMERA)
    light = np.array([colour_at(picture, x)[1] for x in list(PLACES.values())[: len(shares)]]) ** 2.2
    assert light / light[0] == pytest.approx(shares, abs=0.015)
