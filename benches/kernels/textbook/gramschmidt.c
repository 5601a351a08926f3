// The QR factors of a random matrix of order n by modified Gram-Schmidt.
static double Q[490000];
static double R[490000];
static long long kernel(int n) {
  long long seed = 1907;
  for (int i = 0; i < n * n; i++) {
    seed = seed * 16807 % 2147483647;
    Q[i] = seed / 2147483647.0 - 0.5;
  }
  for (int k = 0; k < n; k++) {
    double norm = 0.0;
    for (int i = 0; i < n; i++) {
      norm += Q[i * n + k] * Q[i * n + k];
    }
    norm = __builtin_sqrt(norm);
    R[k * n + k] = norm;
    for (int i = 0; i < n; i++) {
      Q[i * n + k] /= norm;
    }
    for (int j = k + 1; j < n; j++) {
      double dot = 0.0;
      for (int i = 0; i < n; i++) {
        dot += Q[i * n + k] * Q[i * n + j];
      }
      R[k * n + j] = dot;
      for (int i = 0; i < n; i++) {
        Q[i * n + j] -= dot * Q[i * n + k];
      }
    }
  }
  double total = 0.0;
  for (int i = 0; i < n * n; i++) {
    total += __builtin_fabs(R[i]);
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
