// The fewest coins for every amount below 2,000, in each of n random coinages.
#define LIMIT 2000
#define KINDS 8
static int COIN[8];
static int FEWEST[2000];
static long long kernel(int n) {
  long long seed = 250;
  long long total = 0;
  COIN[0] = 1;
  for (int trial = 0; trial < n; trial++) {
    for (int k = 1; k < KINDS; k++) {
      seed = seed * 16807 % 2147483647;
      COIN[k] = COIN[k - 1] + 1 + seed % (10 * k);
    }
    for (int amount = 1; amount < LIMIT; amount++) {
      int best = LIMIT;
      for (int k = 0; k < KINDS; k++) {
        if (COIN[k] <= amount && FEWEST[amount - COIN[k]] + 1 < best) {
          best = FEWEST[amount - COIN[k]] + 1;
        }
      }
      FEWEST[amount] = best;
      total += best;
    }
  }
  return total;
}
#include "../entry.h"
