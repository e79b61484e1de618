"""The shop's walls and furniture. The stage's place (x, z) is Panda3D's (x, -z)."""

import random

from rules import BACK_WALL, DOOR_X, FURNITURE
from shapes import Shapes

WALL, PANEL, TRIM, OAK, WALNUT = "#ffeed2", "#4f8f88", "#fffaf0", "#d9a468", "#8f5f42"
PLANKS = ("#dcb488", "#d6ac7e", "#e0ba90", "#d9b083")
COVERS = ("#d1605a", "#eab454", "#5b9c94", "#56739f", "#f3e6cf", "#94689a", "#df8f66", "#7fa665")
BACK, HEIGHT, DOOR_WIDTH = -BACK_WALL, 4.0, 1.2


def build(parent):
    shapes, shadows, chance = Shapes(), Shapes(), random.Random(1)
    floor(shapes, chance)
    walls(shapes)
    for draw, ((x, z), size) in zip((counter, table, coffee_stand, shelves), FURNITURE, strict=True):
        draw(shapes, chance, x, -z, *size)
        shadows.shadow((x, -z), size)
    for x, y in ((-3.75, 1.0), (3.75, -0.9)):
        plant(shapes, x, y)
        shadows.shadow((x, y), (0.3, 0.3), blur=0.15)
    shapes.node(parent)
    soft = shadows.node(parent)
    soft.set_transparency(True)
    soft.set_depth_write(False)


def floor(shapes, chance):
    for row in range(22):
        for x in range(-5, 5, 2):
            shapes.box((x + row % 3 * 0.6, BACK - 0.15 - row * 0.3, -0.054), (1.99, 0.292, 0.05), chance.choice(PLANKS))
    shapes.box((0, -0.8, -0.06), (10, 6.6, 0.05), "#b98d62")
    for more, colour in enumerate(("#b85a52", "#f0d9b0", "#c9695c")):
        shapes.box((-0.4, -0.35, -0.01), (3.6 - more * 0.16, 2.2 - more * 0.16, 0.008 + more * 0.001), colour)
    shapes.box((DOOR_X, BACK - 0.4, -0.01), (1.1, 0.6, 0.01), "#8b7355")
    shapes.box((DOOR_X, BACK + 2, -0.05), (6, 4, 0.05), "#d5d4d6")
    for step in range(9):
        shapes.ball((DOOR_X - 2.6 + step * 0.55, BACK + 2.4, -0.2), 0.55 + step % 2 * 0.12, "#8fc078")
    shapes.box((DOOR_X, BACK + 3.2, 0), (8, 0.1, 4), "#d8f0ff")


def walls(shapes):
    left, right = DOOR_X - DOOR_WIDTH / 2, DOOR_X + DOOR_WIDTH / 2
    spans = [((left - 4.1) / 2, BACK, left + 4.1, 0.1), ((right + 4.1) / 2, BACK, 4.1 - right, 0.1)]
    for x, y, width, depth in [*spans, (-4.1, -0.5, 0.1, 6), (4.1, -0.5, 0.1, 6)]:
        shapes.box((x, y, 1), (width, depth, HEIGHT - 1), WALL)
        shapes.box((x, y, 0), (width + 0.03, depth + 0.03, 0.95), PANEL)
        shapes.box((x, y, 0.95), (width + 0.06, depth + 0.06, 0.05), TRIM)
    shapes.box((DOOR_X, BACK, 2.15), (DOOR_WIDTH, 0.1, HEIGHT - 2.15), WALL)
    shapes.box((DOOR_X, BACK, 2.15), (DOOR_WIDTH + 0.2, 0.2, 0.12), TRIM)
    for x in (left, right):
        shapes.box((x, BACK, 0), (0.11, 0.18, 2.15), TRIM)
    for x in (-4.05, 4.05):
        shapes.box((x, 0.3, 1.25), (0.05, 2.0, 1.3), TRIM)
        for y in (-0.33, 0.3, 0.93):
            shapes.box((x, y, 1.32), (0.06, 0.56, 1.16), "#c4e8ff")


def counter(shapes, chance, x, y, width, depth):
    shapes.box((x, y, 0), (width - 0.08, depth - 0.08, 0.86), PANEL)
    for step in (-1, 0, 1):
        shapes.box((x + step * 0.62, y, 0.14), (0.52, depth - 0.06, 0.6), "#63a59d")
    shapes.box((x, y, 0.86), (width, depth, 0.05), OAK)
    shapes.box((x + 0.72, y, 0.91), (0.36, 0.32, 0.1), "#4d5260")
    shapes.box((x + 0.72, y - 0.08, 1.01), (0.3, 0.1, 0.16), "#666d7e")
    shapes.lathe((x - 0.2, y - 0.1, 0.91), [(0.06, 0), (0.05, 0.04), (0.01, 0.06), (0, 0.09)], "#f2c94c")
    pile(shapes, chance, x - 0.72, y, 0.91, 3)


def table(shapes, chance, x, y, width, depth):
    shapes.box((x, y, 0.66), (width, depth, 0.06), WALNUT)
    for i in (-1, 1):
        for j in (-1, 1):
            shapes.box((x + i * (width / 2 - 0.08), y + j * (depth / 2 - 0.08), 0), (0.07, 0.07, 0.66), WALNUT)
    for i in (-0.52, -0.17, 0.17, 0.52):
        for j in (-0.18, 0.18):
            pile(shapes, chance, x + i, y + j, 0.72, chance.randint(1, 4))


def pile(shapes, chance, x, y, z, count):
    for level in range(count):
        at = x + chance.uniform(-0.02, 0.02), y + chance.uniform(-0.02, 0.02), z + level * 0.045
        shapes.box(at, (0.19, 0.25, 0.033), TRIM)
        shapes.box((*at[:2], at[2] + 0.033), (0.21, 0.27, 0.012), chance.choice(COVERS))


def coffee_stand(shapes, chance, x, y, width, depth):
    shapes.box((x, y, 0), (width - 0.06, depth - 0.06, 0.8), WALNUT)
    shapes.box((x, y, 0.8), (width, depth, 0.05), TRIM)
    shapes.lathe((x - 0.05, y + 0.25, 0.85), [(0.15, 0), (0.16, 0.36), (0.1, 0.43), (0.02, 0.44), (0, 0.5)], "#c9554d")
    for i, j in ((0.15, -0.1), (-0.05, -0.2), (0.12, -0.35)):
        shapes.lathe((x + i, y + j, 0.85), [(0.032, 0), (0.045, 0.11), (0, 0.11)], chance.choice(COVERS))


def shelves(shapes, chance, x, y, width, depth):
    bays, front = 5, y - depth / 2
    shapes.box((x, front + 0.36, 0), (width, 0.04, 2.3), "#6f4a38")
    for bay in range(bays + 1):
        shapes.box((x - width / 2 + bay * width / bays, front + 0.2, 0), (0.07, 0.42, 2.3), OAK)
    for level in range(6):
        shapes.box((x, front + 0.2, 0.06 + level * 0.44), (width, 0.4, 0.045), OAK)
    for level in range(5):
        for bay in range(bays):
            at = x - width / 2 + bay * width / bays + 0.05
            end = at + chance.uniform(0.65, 1.03)
            while at < end:
                thick, tall = chance.uniform(0.04, 0.08), chance.uniform(0.22, 0.33)
                place = at + thick / 2, front + 0.17, 0.105 + level * 0.44
                shapes.box(place, (thick - 0.006, 0.22, tall), chance.choice(COVERS))
                at += thick


def plant(shapes, x, y):
    shapes.lathe((x, y, 0), [(0.14, 0), (0.2, 0.36), (0.17, 0.36), (0.02, 0.33), (0.02, 0.9)], "#d98360")
    for i, j, z, radius in ((0, 0, 0.85, 0.26), (0.13, -0.1, 0.68, 0.18), (-0.12, -0.08, 0.74, 0.17)):
        shapes.ball((x + i, y + j, z), radius, "#6fae68")
