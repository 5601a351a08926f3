// Sums the odd numbers up to n that pass Fermat's test to base 2 but not to base 3.
static long long power(long long base, int exponent, int modulus) {
  long long result = 1;
  while (exponent > 0) {
    if (exponent % 2 == 1) {
      result = result * base % modulus;
    }
    base = base * base % modulus;
    exponent = exponent / 2;
  }
  return result;
}
static long long kernel(int n) {
  long long total = 0;
  for (int m = 5; m <= n; m += 2) {
    if (power(2, m - 1, m) == 1 && power(3, m - 1, m) != 1) {
      total += m;
    }
  }
  return total;
}
#include "../entry.h"
