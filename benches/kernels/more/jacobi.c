// n double sweeps of Jacobi relaxation on a 200 x 200 grid.
static double A[40000];
static double B[40000];
static long long kernel(int n) {
  int j;
  int step;
  int i;
  int k;
  double total;
  for (j = 0; j < 200; j += 1) {
    A[j] = 100.0;
    B[j] = 100.0;
  }
  for (step = 0; step < n; step += 1) {
    for (i = 1; i < 199; i += 1) {
      for (j = 1; j < 199; j += 1) {
        k = (i * 200) + j;
        B[k] = (((A[k - 1] + A[k + 1]) + A[k - 200]) + A[k + 200]) * 0.25;
      }
    }
    for (i = 1; i < 199; i += 1) {
      for (j = 1; j < 199; j += 1) {
        k = (i * 200) + j;
        A[k] = (((B[k - 1] + B[k + 1]) + B[k - 200]) + B[k + 200]) * 0.25;
      }
    }
  }
  total = 0.0;
  for (i = 0; i < 40000; i += 1) {
    total = total + A[i];
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
