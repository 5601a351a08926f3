"""Cell biology: Gillespie's simulation of a gene's transcripts and proteins in each of many cells."""

import math

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, float]:
    return np.linspace(1.0, 4.0, 1000), 60.0


def kernel(transcription: np.ndarray, end: float) -> np.ndarray:
    counts = np.zeros((len(transcription), 2), dtype=np.int64)
    for cell in prange(len(transcription)):
        np.random.seed(cell)
        t, rna, protein = 0.0, 0, 0
        while True:
            make = transcription[cell] / (1.0 + protein / 200.0)
            lose, translate, decay = 0.5 * rna, 5.0 * rna, 0.1 * protein
            total = make + lose + translate + decay
            t -= math.log(1.0 - np.random.random()) / total
            if t > end:
                break
            pick = total * np.random.random()
            if pick < make:
                rna += 1
            elif pick < make + lose:
                rna -= 1
            elif pick < make + lose + translate:
                protein += 1
            else:
                protein -= 1
        counts[cell, 0] = rna
        counts[cell, 1] = protein
    return counts
