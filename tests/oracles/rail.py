"""The rail's rules in plain Python. The benchmarks drive it too, as the world that neat-python evolves in."""

from bisect import bisect_right

from quale_core.worlds.rail.settings import RailSettings


class Journey:
    # Slots keep attribute access quick, so that the peer is not handicapped.
    __slots__ = (
        *RailSettings.model_fields,
        *("red", "unserved", "starts", "speeds", "half", "x", "v", "trend", "tick", "moving", "idle"),
        *("fast", "open", "turns", "met", "spads", "waited", "dwelt", "over"),
    )

    def __init__(self, settings, pattern):
        for name, value in settings.items():
            setattr(self, name, value)
        self.red = [pattern[i % len(pattern)] == "R" for i in range(len(self.signals))]
        self.unserved = list(self.stations)
        self.starts = [start for start, _ in self.limits]
        self.speeds = [self.top_speed] + [limit for _, limit in self.limits]
        self.half = self.platform / 2
        self.x = self.v = self.trend = 0.0
        self.tick = self.moving = self.idle = self.fast = self.open = self.turns = 0
        self.met = self.spads = self.waited = self.dwelt = 0
        self.over = False

    def next_station(self):
        for centre in self.unserved:
            if centre + self.half >= self.x:
                return centre
        return None

    def sense(self):
        x = self.x
        signal, station = bisect_right(self.signals, x), self.next_station()
        ahead = signal < len(self.signals)
        return [
            self.v / self.top_speed,
            min((self.signals[signal] - x) / self.sight, 1.0) if ahead else 1.0,
            0.0 if ahead and self.red[signal] else 1.0,
            1.0 if station is None else min(max((station - x) / self.sight, 0.0), 1.0),
            1.0 if station is not None and abs(x - station) <= self.half else 0.0,
            self.speeds[bisect_right(self.starts, x)] / self.top_speed,
            (self.length - x) / self.length,
            1.0,
        ]

    def act(self, throttle, door):
        if self.throttle == "binary":
            target = self.top_speed if throttle > 0 else 0.0
        else:
            share = (min(max(throttle, -1.0), 1.0) + 1) / 2
            target = 0.0 if share < 0.05 else share * self.top_speed
        old_x, old_v = self.x, self.v
        self.v = v = min(target, old_v + self.acceleration) if target > old_v else max(target, old_v - self.braking)
        self.x = x = min(old_x + v, self.length)
        if v != old_v:
            self.turns += (v - old_v) * self.trend < 0
            self.trend = v - old_v

        signal = bisect_right(self.signals, old_x)
        while signal < len(self.signals) and self.signals[signal] <= x:
            self.met += 1
            self.spads += self.red[signal]
            signal += 1

        if v > 0:
            self.moving += 1
            self.fast += v > self.speeds[bisect_right(self.starts, x)]
            self.open += door > 0
            self.waited = self.dwelt = 0
        else:
            self.stand(signal, door > 0)
        self.tick += 1
        self.over = x == self.length or self.tick == self.ticks or (self.spads > 0 and self.after_spad == "stop")

    def near_red(self, signal):
        return signal < len(self.signals) and self.red[signal] and self.signals[signal] - self.x <= self.approach

    def stand(self, signal, doors_open):
        if self.signal_mode == "clearing" and self.near_red(signal):
            self.waited += 1
            if self.waited == self.wait:
                self.red[signal], self.waited = False, 0
        station = self.next_station()
        dwelling = doors_open and station is not None and abs(self.x - station) <= self.half
        self.dwelt = self.dwelt + 1 if dwelling else 0
        if self.dwelt == self.dwell:
            self.unserved.remove(station)
            self.dwelt = 0
        for centre in self.stations:
            if abs(self.x - centre) <= self.half:
                return
        self.idle += 1

    def terms(self):
        arrived, stations = self.x == self.length, len(self.stations)
        return {
            "distance": self.x / self.length,
            "terminus": float(arrived),
            "compliance": (self.met - self.spads) / self.met if self.met else 1.0,
            "stations": (stations - len(self.unserved)) / stations if stations else 1.0,
            "spads": self.spads,
            "idle": self.idle / self.ticks,
            "overspeed": self.fast / self.moving if self.moving else 0.0,
            "open_doors": self.open / self.moving if self.moving else 0.0,
            "arrival_speed": self.v / self.top_speed if arrived else 0.0,
        }

    def behaviour(self):
        if self.idle / self.ticks >= 0.5 or self.x / self.length < 0.01:
            return "stationary"
        if self.turns > self.moving / 5:
            return "erratic"
        return "driving" if self.x / self.length >= 0.25 else "creeping"

    def ending(self):
        if self.x == self.length:
            return "terminus"
        if self.spads and self.after_spad == "stop":
            return "ended_by_spad"
        return "held_at_red" if self.v == 0 and self.near_red(bisect_right(self.signals, self.x)) else "out_of_time"
