"""Finds how long PyTorch must train on the paper's task for a KL of 0.01, and prints that as JSON.

It is found for the peer's constant rate, and for a cosine schedule that is tuned with the truth in hand.
Only the steps themselves are timed.
"""

import json
import statistics
import tempfile
import time
from dataclasses import dataclass

import numpy as np
import torch
from product import REFERENCE_POTENTIALS, driftlab

WANTED_KL = 0.01
BATCH = 256
SEEDS = range(1, 6)
GRID_SIDE = 121
# The first rate, and whether it decays.
SCHEDULES = {"as the peer": [(0.01, False)], "tuned": [(0.01, True), (0.03, True)]}


@dataclass
class Problem:
    """In standardised units, where q is the standard normal law."""

    series: torch.Tensor
    grid: torch.Tensor
    truth: torch.Tensor  # Each row sums to 1.
    weights: torch.Tensor

    @staticmethod
    def of(potential: str) -> "Problem":
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            driftlab("simulate", "--f", potential, "--out", file.name)
            values = np.genfromtxt(file.name, delimiter=",")[1:, 1]
        places = np.linspace(values.min(), values.max(), GRID_SIDE)
        report = driftlab("truth", "--f", potential, at=((x, y) for x in places for y in places))
        truth = torch.tensor(report["density"]).reshape(GRID_SIDE, GRID_SIDE).clamp(min=1e-30)
        truth /= truth.sum(dim=1, keepdim=True)
        series, grid = (torch.tensor((x - values.mean()) / values.std()).float() for x in (values, places))
        return Problem(series, grid, truth, torch.linalg.matrix_power(truth, 256)[GRID_SIDE // 2])

    def kl(self, network: torch.nn.Module) -> float:
        with torch.no_grad():
            logits = network(torch.cartesian_prod(self.grid, self.grid)).reshape(GRID_SIDE, GRID_SIDE)
        learned = (logits - self.grid**2 / 2).log_softmax(dim=1)
        return float(self.weights @ (self.truth * (self.truth.log() - learned)).sum(dim=1))


def train(problem: Problem, steps: int, rate: float, decays: bool, seed: int) -> tuple[float, float]:
    """Returns the KL and the seconds."""
    torch.manual_seed(seed)
    inputs = problem.series.reshape(-1, 2).clone()
    is_real = torch.randint(2, (len(inputs),)).bool()
    inputs[~is_real, 1] = torch.randn(int((~is_real).sum()))
    passes = 1 + steps * BATCH // len(inputs)
    rows = torch.cat([torch.randperm(len(inputs)) for _ in range(passes)])[: steps * BATCH].reshape(steps, -1)
    batches = list(zip(inputs[rows], is_real[rows].float().unsqueeze(-1), strict=True))
    rates = (rate * (1 + np.cos(np.linspace(0, np.pi if decays else 0, steps, endpoint=False))) / 2).tolist()

    network = torch.nn.Sequential()
    for width in (2, 64):
        network.extend([torch.nn.Linear(width, 64), torch.nn.SiLU()])
    network.append(torch.nn.Linear(64, 1))
    adam = torch.optim.Adam(network.parameters(), fused=True)
    began = time.perf_counter()
    for (pairs, labels), rate_now in zip(batches, rates, strict=True):
        adam.param_groups[0]["lr"] = rate_now
        adam.zero_grad()
        torch.nn.functional.mse_loss(network(pairs).sigmoid(), labels).backward()
        adam.step()
    seconds = time.perf_counter() - began
    return problem.kl(network), seconds


def shortest_training(problem: Problem, schedules: list[tuple[float, bool]]) -> dict[str, float]:
    for steps in (round(20 * 1.25**rung) for rung in range(30)):
        for rate, decays in schedules:
            kls, seconds = zip(*(train(problem, steps, rate, decays, seed) for seed in SEEDS), strict=True)
            if statistics.median(kls) <= WANTED_KL:
                return {"steps": steps, "rate": rate, "seconds": statistics.median(seconds)}
    raise RuntimeError(f"PyTorch never reached a KL of {WANTED_KL}")


if __name__ == "__main__":
    torch.set_num_threads(1)  # More are slower at this batch size.
    found = {}
    for name in REFERENCE_POTENTIALS:
        task = Problem.of(name)
        found[name] = {way: shortest_training(task, schedules) for way, schedules in SCHEDULES.items()}
    print(json.dumps(found))
