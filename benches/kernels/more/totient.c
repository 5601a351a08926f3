// Sums Euler's totient up to n by Euclid's algorithm.
static int gcd(int a, int b) {
  int r;
  while (b != 0) {
    r = a % b;
    a = b;
    b = r;
  }
  return a;
}
static long long kernel(int n) {
  int total;
  int i;
  int j;
  total = 0;
  for (i = 1; i < n + 1; i += 1) {
    for (j = 1; j < i + 1; j += 1) {
      if (gcd(i, j) == 1) {
        total = total + 1;
      }
    }
  }
  return total;
}
#include "../entry.h"
