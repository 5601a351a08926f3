// The Cholesky factor of a symmetric positive definite matrix of order n.
static double A[1000000];
static double L[1000000];
static long long kernel(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      A[i * n + j] = 1.0 / (1.0 + 0.1 * (i - j) * (i - j));
    }
    A[i * n + i] += 2.0;
  }
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) {
      double sum = A[i * n + j];
      for (int k = 0; k < j; k++) {
        sum -= L[i * n + k] * L[j * n + k];
      }
      if (i == j) {
        L[i * n + j] = __builtin_sqrt(sum);
      } else {
        L[i * n + j] = sum / L[j * n + j];
      }
    }
  }
  double total = 0.0;
  for (int i = 0; i < n * n; i++) {
    total += __builtin_fabs(L[i]);
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
