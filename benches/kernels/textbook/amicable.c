// Sums the amicable numbers up to n, finding divisors by trial division.
static int aliquot(int m) {
  int sum = 1;
  int d = 2;
  while (d * d <= m) {
    if (m % d == 0) {
      sum += d;
      if (d * d != m) {
        sum += m / d;
      }
    }
    d += 1;
  }
  return sum;
}
static long long kernel(int n) {
  long long total = 0;
  for (int a = 2; a <= n; a++) {
    int b = aliquot(a);
    if (b > a && aliquot(b) == a) {
      total += a + b;
    }
  }
  return total;
}
#include "../entry.h"
