// Heap sort of n pseudo-random ints.
static int A[1000000];
static void sift(int root, int size) {
  int v;
  int child;
  v = A[root];
  child = (root * 2) + 1;
  while (child < size) {
    if (child + 1 < size && A[child + 1] > A[child]) {
      child = child + 1;
    }
    if (v >= A[child]) {
      break;
    }
    A[root] = A[child];
    root = child;
    child = (root * 2) + 1;
  }
  A[root] = v;
}
static long long kernel(int n) {
  long long x;
  int i;
  int v;
  x = 1;
  for (i = 0; i < n; i += 1) {
    x = (x * 48271) % 2147483647;
    A[i] = x;
  }
  for (i = (n / 2) - 1; i > -1; i -= 1) {
    sift(i, n);
  }
  for (i = n - 1; i > 0; i -= 1) {
    v = A[0];
    A[0] = A[i];
    A[i] = v;
    sift(0, i);
  }
  x = 0;
  for (i = 0; i < n; i += 1) {
    x = ((x * 31) + A[i]) % 1000000007;
  }
  return x;
}
#include "../entry.h"
