// Counts the partitions of n by plain recursion.
static int count(int rest, int largest) {
  if (rest == 0 || largest == 1) {
    return 1;
  }
  if (largest > rest) {
    return count(rest, rest);
  }
  return count(rest - largest, largest) + count(rest, largest - 1);
}
static long long kernel(int n) {
  return count(n, n);
}
#include "../entry.h"
