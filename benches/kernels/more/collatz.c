// The total length of the Collatz sequences that start below n.
static long long kernel(int n) {
  long long total;
  int i;
  long long x;
  total = 0;
  for (i = 1; i < n; i += 1) {
    x = i;
    while (x != 1) {
      if (x % 2 == 0) {
        x = x / 2;
      } else {
        x = (x * 3) + 1;
      }
      total = total + 1;
    }
  }
  return total;
}
#include "../entry.h"
