"""Biophysics: a triangulated membrane shrinks under its surface tension, by gathers and bin counts."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, int]:
    n = 100
    i, j = np.divmod(np.arange(n * n), n)
    points = np.stack((i, j, np.random.default_rng(111).normal(0, 0.3, n * n)), axis=1)
    corner = np.flatnonzero((i < n - 1) & (j < n - 1))[:, np.newaxis]
    return points, np.concatenate((corner + [0, 1, n], corner + [1, n + 1, n])), 40


def kernel(points: np.ndarray, triangles: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
    areas = np.empty(steps)
    for step in range(steps):
        a, b, c = points[triangles[:, 0]], points[triangles[:, 1]], points[triangles[:, 2]]
        normal = np.cross(b - a, c - a)
        length = np.sqrt((normal * normal).sum(axis=1))
        areas[step] = 0.5 * length.sum()
        unit = normal / np.expand_dims(length, 1)
        for corner, edge in enumerate((c - b, a - c, b - a)):
            pull = 0.5 * np.cross(unit, edge)
            for axis in range(3):
                points[:, axis] -= 0.01 * np.bincount(triangles[:, corner], pull[:, axis], len(points))
    return points, areas
