// Solves Poisson's equation on an n by n grid by n conjugate gradient steps on a sparse matrix.
static int START[160001];
static int COLUMN[800000];
static double VALUE[800000];
static double X[160000];
static double R[160000];
static double P[160000];
static double Q[160000];
static int entries = 0;
static void append(int column, double value) {
  COLUMN[entries] = column;
  VALUE[entries] = value;
  entries += 1;
}
static long long kernel(int n) {
  int size = n * n;
  double rho = 0.0;
  for (int i = 0; i < size; i++) {
    if (i >= n) {
      append(i - n, -1.0);
    }
    if (i % n > 0) {
      append(i - 1, -1.0);
    }
    append(i, 4.0);
    if (i % n < n - 1) {
      append(i + 1, -1.0);
    }
    if (i + n < size) {
      append(i + n, -1.0);
    }
    START[i + 1] = entries;
    R[i] = 1.0 + i % 7 / 7.0;
    P[i] = R[i];
    rho += R[i] * R[i];
  }
  for (int step = 0; step < n; step++) {
    for (int i = 0; i < size; i++) {
      double sum = 0.0;
      for (int e = START[i]; e < START[i + 1]; e++) {
        sum += VALUE[e] * P[COLUMN[e]];
      }
      Q[i] = sum;
    }
    double curve = 0.0;
    for (int i = 0; i < size; i++) {
      curve += P[i] * Q[i];
    }
    double alpha = rho / curve;
    for (int i = 0; i < size; i++) {
      X[i] += alpha * P[i];
      R[i] -= alpha * Q[i];
    }
    double fresh = 0.0;
    for (int i = 0; i < size; i++) {
      fresh += R[i] * R[i];
    }
    double beta = fresh / rho;
    for (int i = 0; i < size; i++) {
      P[i] = R[i] + beta * P[i];
    }
    rho = fresh;
  }
  double total = 0.0;
  for (int i = 0; i < size; i++) {
    total += X[i];
  }
  return (long long)(total * 1000.0);
}
#include "../entry.h"
