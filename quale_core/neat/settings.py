"""The `[neat]` table of an experiment."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Chance, Declaration, Real, Whole, setting
from quale_core.genome.genome import Activation

MAX_POPULATION = 100_000

Size = Annotated[Real, Field(ge=0, le=1e6)]


class NeatSettings(Declaration):
    population: Whole = setting(150, "Genomes in each generation.", ge=1, le=MAX_POPULATION)
    initial_connections: Chance = setting(1.0, "The share of sensor-to-output pairs connected at the start.")
    recurrent: bool = setting(False, "Whether evolution may add delayed connections, which can close loops.")
    initial_loops: bool = setting(True, "Whether, in a recurrent run, each output starts with a connection to itself.")

    weight_mutation: Chance = setting(0.9, "The chance that a child's weights and biases are perturbed.")
    perturbed_share: Chance = setting(0.6, "The share of them that a perturbation touches.")
    smallest_step: Size = setting(0.06, "Each child draws its step size, log-uniformly, from this ...", gt=0)
    largest_step: Size = setting(2.0, "... up to this.", gt=0)
    weight_replacement: Chance = setting(0.1, "The chance that one weight or bias is drawn afresh.")
    weight_spread: Size = setting(2.0, "The standard deviation of a fresh weight.")
    bias_scale: Size = setting(0.3, "The size of a fresh bias, and of a bias's steps, relative to a weight's.")
    weight_limit: Size = setting(20.0, "Mutation keeps weights and biases within plus or minus this.", gt=0)
    add_connection: Chance = setting(0.6, "The chance that a child gains a connection.")
    add_node: Chance = setting(0.2, "The chance that a connection is split by a new node.")
    toggle_connection: Chance = setting(0.02, "The chance that a connection is enabled or disabled.")
    remove_connection: Chance = setting(0.1, "The chance that a connection is removed.")
    remove_node: Chance = setting(0.03, "The chance that a hidden node is removed, with its connections.")
    removal_growth: Size = setting(0.3, "Each hidden node raises both chances of removal by this share of them.")
    change_activation: Chance = setting(0.0, "The chance that a node takes another of the activations.")
    activations: tuple[Annotated[Activation, AnyCase], ...] = setting(
        ("tanh", "sigmoid", "relu", "sin", "gauss"), "Those that a change can pick.", min_length=1
    )

    speciation: bool = setting(True, "Without it, the whole population is one species.")
    compatibility_threshold: Size = setting(
        3.0, "Genomes closer than this belong together. With a target, it is where the threshold starts."
    )
    target_species: Whole = setting(
        8, "The threshold adapts toward this many species; 0 keeps it fixed.", ge=0, le=1000
    )
    max_species: Whole = setting(
        100, "Once there are this many, a genome that fits none joins the nearest.", ge=1, le=1000
    )
    excess_coefficient: Size = setting(1.0, "What an excess gene adds to the distance between genomes.")
    disjoint_coefficient: Size = setting(1.0, "What a disjoint gene adds.")
    weight_coefficient: Size = setting(0.4, "What the mean weight difference of matching genes adds.")
    stagnation: Whole = setting(
        12, "A species dies after this long without improving; 0 for never.", "generations", ge=0, le=10**9
    )

    species_pressure: Size = setting(
        4.0, "How much the species with the best champions are favoured; 0 goes by shared fitness alone.", le=100
    )
    prefer_smaller: bool = setting(True, "Whether, of two equally fit genomes, the one with fewer genes ranks first.")
    survival: Chance = setting(0.15, "The best share of each species, from which parents are drawn.")
    crossover: bool = setting(True, "Without it, every child has one parent.")
    crossover_rate: Chance = setting(0.5, "The chance that a child has two parents.")
    interspecies_rate: Chance = setting(0.01, "The chance that the second is from any species.")
    extrapolation: Chance = setting(
        0.9, "The share of crossovers that shift the parent by the difference between two relatives, unmutated."
    )

    restart_after: Whole = setting(
        4,
        "Start afresh once the best has met the fitness but failed the world's exam for this long; 0 for never.",
        "generations",
        ge=0,
        le=10**9,
    )
    restart_spread: Size = setting(3.0, "How many times as wide a fresh start draws its weights.")

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        if self.smallest_step > self.largest_step:
            raise QualeError(f"smallest_step should be at most largest_step, which is {self.largest_step:g}.")
        return self
