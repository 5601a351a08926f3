// The n-th prime, by trial division with the primes found so far.
static int P[400001];
static long long kernel(int n) {
  int found;
  int c;
  int j;
  int p;
  P[1] = 2;
  P[2] = 3;
  found = 2;
  c = 3;
  while (found < n) {
    c = c + 2;
    j = 2;
    p = 3;
    while (((p * p) <= c) && ((c % p) != 0)) {
      j = j + 1;
      p = P[j];
    }
    if ((p * p) > c) {
      found = found + 1;
      P[found] = c;
    }
  }
  return P[n];
}
#include "../entry.h"
