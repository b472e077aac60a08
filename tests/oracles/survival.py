"""The survival world's rules in plain Python. `food` includes what is harmful."""

from math import hypot

from tests.oracles.grid import Field


class Survival(Field):
    harmful = water = frozenset()

    def is_free(self, cell):
        return super().is_free(cell) and cell not in self.water

    def sense(self, agent):
        (x, y), (east, north) = agent.cell, agent.facing
        ahead = x + east, y + north

        def seen(cells, sight):
            offset = self.offset_to(agent, cells)
            return offset if offset and hypot(*offset) <= sight else None

        def bearing(offset):
            dx, dy = offset or (0, 0)
            return [(dx * north - dy * east) / (hypot(dx, dy) or 1), (dx * east + dy * north) / (hypot(dx, dy) or 1)]

        agent.aim = seen(self.food, self.rules.food_sight)
        noticed = ahead if ahead in self.food else agent.aim and (x + agent.aim[0], y + agent.aim[1])
        return [
            1 - agent.energy,
            1 - agent.water,
            *bearing(agent.aim),
            float(ahead in self.food),
            *bearing(self.offset_to(agent, self.water)),
            float(ahead in self.water),
            float(not self.is_free(ahead)),
            float(noticed in self.harmful),
            *bearing(seen(self.at.keys() - {agent.cell}, self.rules.peer_sight)),
        ]

    def act(self, agent, outputs, _):
        rules, (action, ahead) = self.rules, self.steer(agent, outputs)
        if action == 0:
            self.move(agent, ahead)
        elif action == 3 and ahead in self.food:
            self.food.remove(ahead)
            if ahead in self.harmful:
                self.harmful -= {ahead}
                agent.energy, agent.poison = agent.energy - rules.harm, agent.poison + 1
            else:
                agent.energy, agent.food = min(agent.energy + rules.meal, 1.0), agent.food + 1
        elif action == 4 and ahead in self.water:
            self.water -= {ahead}
            agent.water, agent.drinks = min(agent.water + rules.drink, 1.0), agent.drinks + 1
        agent.energy, agent.water = agent.energy - rules.hunger, agent.water - rules.thirst
        if min(agent.energy, agent.water) <= 1e-9:
            self.bury(agent)
