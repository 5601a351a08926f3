"""A short analysis that uses much of NumPy on little data, so its time is that of starting."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Oscillator:
    frequency: float
    damping: float

    def slope(self, state):
        position, speed = state
        force = -(self.frequency**2) * position - 2 * self.damping * speed
        return np.array([speed, force])


def runge_kutta(system, state, dt):
    k1 = system.slope(state)
    k2 = system.slope(state + 0.5 * dt * k1)
    k3 = system.slope(state + 0.5 * dt * k2)
    k4 = system.slope(state + dt * k3)
    return state + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


def simulate(system, times):
    states = np.zeros((len(times), 2))
    states[0] = (1.0, 0.0)
    for i in range(1, len(times)):
        states[i] = runge_kutta(system, states[i - 1], times[i] - times[i - 1])
    return states


def smooth(signal, width):
    window = np.ones(width) / width
    return np.convolve(signal, window, mode="same")


def peaks(signal):
    middle = signal[1:-1]
    is_peak = (middle > signal[:-2]) & (middle > signal[2:]) & (middle > 0.1)
    return np.nonzero(is_peak)[0] + 1


def fit_line(x, y):
    design = np.stack([np.ones_like(x), x], axis=1)
    intercept, slope = np.linalg.solve(design.T @ design, design.T @ y)
    residuals = y - (intercept + slope * x)
    return slope, np.sqrt(np.mean(residuals**2))


def crossing_frequency(times, signal):
    crossings = times[1:][np.sign(signal[1:]) != np.sign(signal[:-1])]
    return np.pi / np.diff(crossings).mean()


def energy(system, states):
    kinetic = 0.5 * states[:, 1] ** 2
    potential = 0.5 * (system.frequency * states[:, 0]) ** 2
    return kinetic + potential


def describe(name, values):
    low, high = values.min(), values.max()
    print(f"{name:>8}: mean {values.mean():.4f}, spread {values.std():.4f}")
    print(f"{'':>8}  from {low:.4f} to {high:.4f}")


def main():
    rng = np.random.default_rng(1)
    system = Oscillator(frequency=3.0, damping=0.15)
    times = np.linspace(0.0, 10.0, 200)
    states = simulate(system, times)
    noise = rng.normal(0.0, 0.01, len(times))
    measured = smooth(states[:, 0] + noise, 5)

    describe("noise", noise)
    describe("measured", measured)

    where = peaks(measured)
    slope, error = fit_line(times[where], np.log(measured[where]))
    print(f"{len(where)} peaks give a damping of {-slope:.3f}, with an error of {error:.3f}")
    print(f"the frequency is {crossing_frequency(times, measured):.3f}")

    lost = 1 - energy(system, states) / energy(system, states[:1])
    half = times[np.argmax(lost > 0.5)]
    print(f"half of the energy is gone after {half:.2f} s")

    counts = [0] * 4
    for value in np.abs(noise):
        counts[min(int(value / 0.01), 3)] += 1
    print("noise by its size:", counts)

    largest = np.sort(np.abs(measured - states[:, 0]))[-3:]
    print("the largest errors:", np.round(largest, 3))


if __name__ == "__main__":
    main()
