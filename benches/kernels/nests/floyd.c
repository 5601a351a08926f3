// All-pairs shortest paths on n nodes.
static int D[144400];
static long long kernel(int n) {
  long long x;
  int i;
  int k;
  int j;
  int d;
  x = 5;
  for (i = 0; i < n * n; i += 1) {
    x = (x * 48271) % 2147483647;
    D[i] = (x % 1000) + 1;
  }
  for (k = 0; k < n; k += 1) {
    for (i = 0; i < n; i += 1) {
      for (j = 0; j < n; j += 1) {
        d = D[(i * n) + k] + D[(k * n) + j];
        if (d < D[(i * n) + j]) {
          D[(i * n) + j] = d;
        }
      }
    }
  }
  x = 0;
  for (i = 0; i < n * n; i += 1) {
    x = x + D[i];
  }
  return x;
}
#include "../entry.h"
