// The cheapest order in which to multiply n matrices.
static int DIM[1001];
static int COST[1000000];
static long long kernel(int n) {
  long long x;
  int i;
  int span;
  int j;
  int best;
  int k;
  int c;
  x = 3;
  for (i = 0; i < n + 1; i += 1) {
    x = (x * 48271) % 2147483647;
    DIM[i] = (x % 90) + 10;
  }
  for (span = 1; span < n; span += 1) {
    for (i = 0; i < n - span; i += 1) {
      j = i + span;
      best = 2000000000;
      for (k = i; k < j; k += 1) {
        c = (COST[(i * n) + k] + COST[((k + 1) * n) + j]) + ((DIM[i] * DIM[k + 1]) * DIM[j + 1]);
        if (c < best) {
          best = c;
        }
      }
      COST[(i * n) + j] = best;
    }
  }
  return COST[n - 1];
}
#include "../entry.h"
