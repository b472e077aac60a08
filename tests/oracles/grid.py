"""The grid's rules in plain Python. The benchmarks drive it too, as the world that neat-python evolves in.

Chance comes from outside: the caller picks the order of turns, each birthplace, and where food grows.
"""

from collections import Counter
from itertools import pairwise
from math import hypot, log2

NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Organism:
    def __init__(self, founder, cell, facing, energy=1.0):
        self.founder, self.cell, self.facing, self.energy, self.water = founder, cell, facing, energy, 1.0
        self.actions, self.cells, self.cosines, self.aim = [], {cell}, [], None
        self.food = self.offspring = self.poison = self.drinks = 0
        self.alive = True


class Field:
    """What the grid and survival share."""

    def __init__(self, settings, organisms, food):
        self.rules, self.organisms, self.food = settings, list(organisms), set(food)
        self.at = {organism.cell: organism for organism in self.organisms}

    def is_free(self, cell):
        inside = 0 <= cell[0] < self.rules.width and 0 <= cell[1] < self.rules.height
        return inside and cell not in self.at and cell not in self.food

    @staticmethod
    def offset_to(organism, cells):
        x, y = organism.cell
        if not cells:
            return None
        _, north, east = min([((cx - x) * (cx - x) + (cy - y) * (cy - y), cy, cx) for cx, cy in cells])
        return east - x, north - y

    def steer(self, organism, outputs):
        """Returns the action, and the cell ahead."""
        action, (east, north) = outputs.index(max(outputs)), organism.facing
        organism.actions.append(action)
        if action == 1:
            organism.facing = -north, east
        elif action == 2:
            organism.facing = north, -east
        return action, (organism.cell[0] + east, organism.cell[1] + north)

    def move(self, organism, ahead):
        if self.is_free(ahead):
            del self.at[organism.cell]
            organism.cell, self.at[ahead] = ahead, organism
            organism.cells.add(ahead)
            if aim := organism.aim:
                organism.cosines.append((aim[0] * organism.facing[0] + aim[1] * organism.facing[1]) / hypot(*aim))

    def bury(self, organism):
        organism.alive = False
        del self.at[organism.cell]

    def metrics(self, founder):
        lives = [each for each in self.organisms if each.founder == founder and each.actions]

        def by_age(measure, lives):
            ages = sum(len(each.actions) for each in lives)
            return sum(measure(each) * len(each.actions) for each in lives) / ages if ages else float("nan")

        return [
            by_age(lambda each: entropy(each.actions), lives),
            by_age(lambda each: entropy(list(pairwise(each.actions))) - entropy(each.actions[:-1]), lives),
            by_age(lambda each: len(each.cells) / (self.rules.width * self.rules.height), lives),
            by_age(lambda each: sum(each.cosines) / len(each.cosines), [each for each in lives if each.cosines]),
        ]


def entropy(events):
    return -sum(count / len(events) * log2(count / len(events)) for count in Counter(events).values())


class Grid(Field):
    def sense(self, organism):
        rules, (x, y), radius = self.rules, organism.cell, self.rules.radius
        organism.aim = self.offset_to(organism, self.food)
        (dx, dy), (east, north) = organism.aim or (0, 0), organism.facing
        if rules.frame == "body":
            dx, dy = dx * north - dy * east, dx * east + dy * north
        window = [(i, j) for i in range(x - radius, x + radius + 1) for j in range(y - radius, y + radius + 1)]
        reach, others = max(rules.width, rules.height) / 2, len(window) - 1
        last = organism.actions[-1] if organism.actions else None
        return [
            min(max(dx / reach, -1.0), 1.0),
            min(max(dy / reach, -1.0), 1.0),
            len(self.food.intersection(window)) / others,
            (len(self.at.keys() & window) - 1) / others,
            organism.energy,
            abs(2 * x / (rules.width - 1) - 1),
            abs(2 * y / (rules.height - 1) - 1),
            float(last == 0),
            float(last == 3),
        ]

    def act(self, organism, outputs, choose_birthplace):
        rules, (action, ahead) = self.rules, self.steer(organism, outputs)
        if ahead in self.food and (action == 3 or (action == 0 and rules.eat_on_entry)):
            self.food.remove(ahead)
            organism.energy, organism.food = min(organism.energy + rules.food_energy, 1.0), organism.food + 1
        if action == 0:
            self.move(organism, ahead)
        organism.energy -= rules.metabolism
        if organism.energy <= 1e-9:
            self.bury(organism)
        elif organism.energy >= rules.reproduce_at:
            around = [(organism.cell[0] + east, organism.cell[1] + north) for east, north in NEIGHBOURS]
            if free := [cell for cell in around if self.is_free(cell)]:
                gift = organism.energy * rules.offspring_share
                child = Organism(organism.founder, choose_birthplace(free), organism.facing, gift)
                organism.energy, organism.offspring = organism.energy - gift, organism.offspring + 1
                self.at[child.cell] = child
                self.organisms.append(child)

    def terms(self, founder):
        lives = [each for each in self.organisms if each.founder == founder]
        return [sum(e.food for e in lives), sum(len(e.actions) for e in lives), sum(e.offspring for e in lives)]
