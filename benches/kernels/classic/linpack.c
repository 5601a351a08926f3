// LU with partial pivoting and a solve, twice, on an n x n system.
static double A[250500];
static long long kernel(int n) {
  int w;
  long long x;
  double total;
  int rep;
  int i;
  int k;
  int p;
  int top;
  int j;
  double v;
  int row;
  double f;
  w = n + 1;
  x = 1;
  total = 0.0;
  for (rep = 0; rep < 2; rep += 1) {
    for (i = 0; i < n * w; i += 1) {
      x = (x * 48271) % 2147483647;
      A[i] = ((double)(x) / 2147483647.0) - 0.5;
    }
    for (k = 0; k < n; k += 1) {
      p = k;
      for (i = k + 1; i < n; i += 1) {
        if (__builtin_fabs(A[(i * w) + k]) > __builtin_fabs(A[(p * w) + k])) {
          p = i;
        }
      }
      top = k * w;
      for (j = k; j < w; j += 1) {
        v = A[top + j];
        A[top + j] = A[(p * w) + j];
        A[(p * w) + j] = v;
      }
      for (i = k + 1; i < n; i += 1) {
        row = i * w;
        f = A[row + k] / A[top + k];
        for (j = k; j < w; j += 1) {
          A[row + j] = A[row + j] - (f * A[top + j]);
        }
      }
    }
    for (i = n - 1; i > -1; i += -1) {
      v = A[(i * w) + n];
      for (j = i + 1; j < n; j += 1) {
        v = v - (A[(i * w) + j] * A[(j * w) + n]);
      }
      A[(i * w) + n] = v / A[(i * w) + i];
      total = total + __builtin_fabs(A[(i * w) + n]);
    }
  }
  return (long long)(total * 1000000000.0);
}
#include "../entry.h"
