// Counts the inversions of n random numbers with a recursive merge sort.
static int A[1200000];
static int SPARE[1200000];
static long long sort(int lo, int hi) {
  if (hi - lo < 2) {
    return 0;
  }
  int mid = (lo + hi) / 2;
  long long count = sort(lo, mid);
  count += sort(mid, hi);
  int i = lo;
  int j = mid;
  for (int k = lo; k < hi; k++) {
    if (j >= hi || (i < mid && A[i] <= A[j])) {
      SPARE[k] = A[i];
      i += 1;
    } else {
      SPARE[k] = A[j];
      j += 1;
      count += mid - i;
    }
  }
  for (int k = lo; k < hi; k++) {
    A[k] = SPARE[k];
  }
  return count;
}
static long long kernel(int n) {
  long long seed = 1945;
  for (int i = 0; i < n; i++) {
    seed = seed * 48271 % 2147483647;
    A[i] = seed % 1000000;
  }
  return sort(0, n);
}
#include "../entry.h"
