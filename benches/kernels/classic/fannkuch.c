// Pancake flips over all permutations of n: the checksum times 100, plus the maximum.
static int P[16];
static int Q[16];
static int C[16];
static long long kernel(int n) {
  int i;
  int sign;
  int total;
  int most;
  int k;
  int flips;
  int j;
  int v;
  for (i = 1; i < n + 1; i += 1) {
    P[i] = i;
  }
  sign = 1;
  total = 0;
  most = 0;
  k = 2;
  while (k <= n) {
    for (i = 1; i < n + 1; i += 1) {
      Q[i] = P[i];
    }
    flips = 0;
    while (Q[1] != 1) {
      i = 1;
      j = Q[1];
      while (i < j) {
        v = Q[i];
        Q[i] = Q[j];
        Q[j] = v;
        i = i + 1;
        j = j - 1;
      }
      flips = flips + 1;
    }
    total = total + (sign * flips);
    sign = 0 - sign;
    if (flips > most) {
      most = flips;
    }
    k = 2;
    while (k <= n) {
      v = P[1];
      for (i = 1; i < k; i += 1) {
        P[i] = P[i + 1];
      }
      P[k] = v;
      C[k] = C[k] + 1;
      if (C[k] < k) {
        break;
      }
      C[k] = 0;
      k = k + 1;
    }
  }
  return (total * 100) + most;
}
#include "../entry.h"
