// Product of two n x n matrices by dot products, in the original idioms.
static double A[160000];
static double B[160000];
static double C[160000];
static long long kernel(int n) {
  int p;
  int i;
  int j;
  double s;
  int k;
  for (p = 0; p < n * n; p += 1) {
    A[p] = (double)(p % 13) / 7.0;
    B[p] = (double)(p % 17) / 3.0;
  }
  for (i = 0; i < n; i += 1) {
    for (j = 0; j < n; j += 1) {
      s = 0.0;
      for (k = 0; k < n; k += 1) {
        s = s + (A[(i * n) + k] * B[(k * n) + j]);
      }
      C[(i * n) + j] = s;
    }
  }
  s = 0.0;
  for (p = 0; p < n * n; p += 1) {
    s = s + C[p];
  }
  return (long long)(s * 1000.0);
}
#include "../entry.h"
