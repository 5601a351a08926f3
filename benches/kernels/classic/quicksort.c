// Recursive quicksort of n pseudo-random ints, in the original idioms.
static int A[2000001];
static void sort(int lo, int hi) {
  int pivot;
  int i;
  int j;
  int v;
  if (lo >= hi) {
    return;
  }
  pivot = A[(lo + hi) / 2];
  i = lo;
  j = hi;
  while (i <= j) {
    while (A[i] < pivot) {
      i = i + 1;
    }
    while (A[j] > pivot) {
      j = j - 1;
    }
    if (i <= j) {
      v = A[i];
      A[i] = A[j];
      A[j] = v;
      i = i + 1;
      j = j - 1;
    }
  }
  sort(lo, j);
  sort(i, hi);
}
static long long kernel(int n) {
  long long x;
  int i;
  x = 1;
  for (i = 1; i < n + 1; i += 1) {
    x = (x * 48271) % 2147483647;
    A[i] = x;
  }
  sort(1, n);
  x = 0;
  for (i = 1; i < n + 1; i += 1) {
    x = ((x * 31) + A[i]) % 1000000007;
  }
  return x;
}
#include "../entry.h"
