// Counts the subsets of given sum in n random lists, by backtracking with pruning.
#define M 17
static int ITEM[17];
static int search(int k, int need, int left) {
  if (need == 0) {
    return 1;
  }
  if (k == M || left < need) {
    return 0;
  }
  int ways = search(k + 1, need, left - ITEM[k]);
  if (ITEM[k] <= need) {
    ways += search(k + 1, need - ITEM[k], left - ITEM[k]);
  }
  return ways;
}
static long long kernel(int n) {
  long long seed = 6006;
  long long total = 0;
  for (int trial = 0; trial < n; trial++) {
    int sum = 0;
    for (int i = 0; i < M; i++) {
      seed = seed * 16807 % 2147483647;
      ITEM[i] = 1 + seed % 200;
      sum += ITEM[i];
    }
    total += search(0, sum / 4, sum);
  }
  return total;
}
#include "../entry.h"
