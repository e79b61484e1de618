"""A small game in a bookshop, whose people notice, remember and react: python examples/shop/play.py

With no GPU, add --quick, which leaves edges unsmoothed.
"""

import sys

import room
from direct.showbase.ShowBase import ShowBase
from panda3d import core
from rules import PEOPLE, PLAYER, Shop

from greenroom.panda import StageNode

INK, PAPER, NIGHT = (0.15, 0.13, 0.2, 1), (1, 0.99, 0.96, 1), (0.15, 0.13, 0.2, 0.85)
STEERING = ("a", "arrow_left"), ("d", "arrow_right"), ("w", "arrow_up"), ("s", "arrow_down")
LONGEST_FRAME = 0.2  # seconds. After a longer one, the player could pass through furniture.
ABOVE_HEAD = 0.42  # metres from the head's joint to a bubble


class Game(ShowBase):
    def __init__(self):
        super().__init__()
        self.shop = Shop()
        room.build(self.render)
        self.cast = StageNode(self.shop.stage, parent=self.render)
        self.render.set_antialias(core.AntialiasAttrib.M_multisample)
        self.disable_mouse()
        self.camLens.set_min_fov(30)
        self.camera.set_pos(-0.7, -7.0, 3.0)

        self.bubbles = {name: label(self.aspect2d, (0, 0), core.TextNode.A_center, INK, PAPER) for name in PEOPLE}
        self.aim = label(self.a2dTopLeft, (0.08, -0.11), core.TextNode.A_left)
        self.opinions = label(self.a2dTopRight, (-0.08, -0.11), core.TextNode.A_right)
        self.keys = label(self.a2dBottomCenter, (0, 0.08), core.TextNode.A_center)
        self.thought = label(self.a2dBottomCenter, (0, 0.21), core.TextNode.A_center, (1, 0.9, 0.65, 1))
        self.own_line = label(self.a2dBottomCenter, (0, 0.34), core.TextNode.A_center, INK, PAPER)
        for bubble in self.bubbles.values():
            bubble.node().set_wordwrap(11)

        self.accept("e", self.shop.act)
        for key, tone in (("1", "kindness"), ("2", "insult"), ("3", "apology")):
            self.accept(key, self.shop.remark, [tone])
        self.accept("escape", sys.exit)
        self.task_mgr.add(self.play)

    def play(self, task):
        seconds = min(self.clock.dt, LONGEST_FRAME)
        left, right, up, down = (any(map(self.is_down, keys)) for keys in STEERING)
        self.shop.step(seconds, right - left, down - up)
        self.cast.update()
        self.follow_player(seconds)
        self.show_lines()
        self.show_status()
        return task.cont

    def is_down(self, key):
        return self.mouseWatcherNode is not None and self.mouseWatcherNode.is_button_down(key)

    def follow_player(self, seconds):
        x = self.camera.get_x() + (0.25 * self.shop.position[0] - self.camera.get_x()) * min(2 * seconds, 1)
        self.camera.set_x(x)
        self.camera.look_at(x, 0.6, 0.95)

    def show_lines(self):
        pose = self.shop.stage.pose()
        write(self.own_line, self.shop.lines.get(PLAYER, ""))
        for name, bubble in self.bubbles.items():
            x, y, z = pose.positions[pose.characters.index(name), pose.joints.index("head")]
            on_screen = core.Point2()
            write(bubble, self.shop.lines.get(name, ""))
            self.camLens.project(self.cam.get_relative_point(self.cast, (x, -z, y + ABOVE_HEAD)), on_screen)
            height, edge = bubble.node().get_height() * bubble.get_sz(), self.a2dRight - 0.4
            bubble.set_pos(max(-edge, min(on_screen.x * self.a2dRight, edge)), 0, on_screen.y * self.a2dTop + height)

    def show_status(self):
        shop = self.shop
        name, action = shop.nearest(), shop.action()
        write(self.aim, f"{shop.aim}\nCoins: {shop.coins}")
        write(self.opinions, "\n".join(f"{each.title()} {opinion(shop.liking(each))}" for each in PEOPLE))
        keys = ["Arrows: walk"]
        keys += [f"E: {action[0]}"] if action else []
        keys += [f"1: be kind to {name.title()}", "2: be rude", "3: apologise"] if name else []
        write(self.keys, "      ".join(keys))
        why = shop.cast[name]["why"] if name else None
        write(self.thought, f"{name.title()} thinks: {why['text']}" if why and why["source"] == "event" else "")


def opinion(liking):
    words = ("cannot stand you", "distrusts you", "hardly knows you", "likes you", "is fond of you")
    return words[sum(liking > step for step in (-0.55, -0.2, 0.2, 0.55))]


def label(parent, at, alignment, ink=PAPER, paper=NIGHT):
    """Text on a card with round corners."""
    disc, corners = core.PNMImage(64, 64, 4), core.Texture()
    disc.render_spot((1, 1, 1, 1), (1, 1, 1, 0), 0.92, 1)
    corners.load(disc)
    text = core.TextNode("label")
    text.align, text.text_color, text.card_color, text.card_texture = alignment, ink, paper, corners
    text.set_card_as_margin(0.6, 0.6, 0.3, 0.3)
    text.set_card_border(0.55, 0.49)
    node = parent.attach_new_node(text)
    node.set_pos(at[0], 0, at[1])
    node.set_scale(0.055)
    node.set_transparency(True)
    return node


def write(node, text):
    if text != node.node().text:
        node.node().text = text


if __name__ == "__main__":
    settings = ["window-title Greenroom's bookshop", "win-size 1120 630"]
    settings += [] if "--quick" in sys.argv else ["framebuffer-multisample 1", "multisamples 4"]
    settings += ["audio-library-name null", "text-pixels-per-unit 48", "text-minfilter linear_mipmap_linear"]
    settings += ["gl-version 3 2"] if sys.platform == "darwin" else []
    core.load_prc_file_data("", "\n".join(settings))
    Game().run()
