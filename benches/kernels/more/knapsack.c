// The 0/1 knapsack of n items and a capacity of 50,000.
static int BEST[50001];
static long long kernel(int n) {
  long long x;
  int i;
  int weight;
  int value;
  int w;
  int v;
  x = 1;
  for (i = 0; i < n; i += 1) {
    x = (x * 48271) % 2147483647;
    weight = (x % 1000) + 1;
    x = (x * 48271) % 2147483647;
    value = (x % 1000) + 1;
    for (w = 50000; w > weight - 1; w -= 1) {
      v = BEST[w - weight] + value;
      if (v > BEST[w]) {
        BEST[w] = v;
      }
    }
  }
  return BEST[50000];
}
#include "../entry.h"
