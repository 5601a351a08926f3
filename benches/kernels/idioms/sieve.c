// Counts the primes up to 100,000 with a sieve, n times.
static int F[100001];
static long long kernel(int n) {
  int count;
  int rep;
  int i;
  int j;
  count = 0;
  for (rep = 0; rep < n; rep += 1) {
    for (i = 2; i < 100001; i += 1) {
      F[i] = 1;
    }
    for (i = 2; i < 100001; i += 1) {
      if (F[i] == 1) {
        count = count + 1;
        j = i + i;
        while (j <= 100000) {
          F[j] = 0;
          j = j + i;
        }
      }
    }
  }
  return count;
}
#include "../entry.h"
