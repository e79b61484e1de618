"""The crowd's contagion and masking rules as a plain Mesa model: the baseline for crowd.py."""

import math

from mesa import Agent, Model
from mesa.space import ContinuousSpace

SIGHT, EARSHOT, VIEW, NEIGHBOURS = 3.0, 2.0, math.cos(math.radians(60)), 12
TRANSITION, RATE, CALMING = 0.8, 0.1, 1.5
TABLE = {
    feels: dict(zip("HACSN", row, strict=True))
    for feels, row in zip("HACSN", ("HCCCN", "CAAAN", "ACCCN", "ASSSN", "HACSN"), strict=True)
}


class Commuter(Agent):
    def __init__(self, model):
        super().__init__(model)
        self.level = dict.fromkeys("HACS", 0.0) | {self.random.choice("HACS"): self.random.random()}
        self.weights = [self.random.random() for _ in range(3)]
        self.mask = self.random.uniform(0.1, 0.5)
        heading = self.random.uniform(-math.pi, math.pi)
        self.forward = math.sin(heading), math.cos(heading)
        self.display()

    def neighbours(self):
        near = [each for each in self.model.near(self.pos) if each is not self]
        return sorted(near, key=lambda each: math.dist(self.pos, each.pos))[:NEIGHBOURS]

    def sees(self, other, distance):
        ahead = (other.pos[0] - self.pos[0]) * self.forward[0] + (other.pos[1] - self.pos[1]) * self.forward[1]
        return distance < SIGHT and ahead >= VIEW * distance

    def receive(self):
        bins = dict.fromkeys("HACSN", 0.0)
        for other in self.neighbours():
            distance = math.dist(self.pos, other.pos)
            body = self.sees(other, distance)
            channels = body, body and other.sees(self, distance), distance < EARSHOT
            for is_open, weight in zip(channels, self.weights, strict=True):
                if is_open:
                    turned = self.random.random() < TRANSITION
                    bins[TABLE[self.felt][other.shown] if turned else other.shown] += other.intensity * weight
        fall = CALMING * sum(bins.values()) / 5
        for label, level in self.level.items():
            self.level[label] = min(max(level + RATE * (bins[label] - fall), 0.0), 1.0)

    def display(self):
        self.felt, strength = max(self.level.items(), key=lambda item: item[1])
        if strength < 0.05:
            self.felt, strength = "N", 0.0
        left = strength - (3 if self.felt == "H" else 1) * self.mask / (1 + strength)
        self.shown, self.intensity = ("N", left) if left > 0 else (self.felt, strength)


class Commute(Model):
    """Its agents stand still. `grid` finds neighbours by cell, as Mesa's continuous space compares every pair."""

    def __init__(self, count, side, grid=True):
        super().__init__(seed=1)
        self.space, self.grid, self.cells = ContinuousSpace(side, side, torus=False), grid, {}
        for agent in Commuter.create_agents(self, count):
            self.space.place_agent(agent, (self.random.uniform(0, side), self.random.uniform(0, side)))

    def near(self, place):
        if not self.grid:
            return self.space.get_neighbors(place, SIGHT)
        x, z = int(place[0] // SIGHT), int(place[1] // SIGHT)
        around = (self.cells.get((x + dx, z + dz), ()) for dx in (-1, 0, 1) for dz in (-1, 0, 1))
        return [each for cell in around for each in cell if math.dist(place, each.pos) < SIGHT]

    def step(self):
        if self.grid:
            self.cells = {}
            for agent in self.agents:
                self.cells.setdefault((int(agent.pos[0] // SIGHT), int(agent.pos[1] // SIGHT)), []).append(agent)
        self.agents.do("receive")
        self.agents.do("display")
