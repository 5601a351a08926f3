// The edit distance of two pseudo-random strings of n letters.
static int A[10000];
static int B[10000];
static int ROW[10001];
static long long kernel(int n) {
  long long x;
  int i;
  int j;
  int diagonal;
  int a;
  int best;
  int left;
  x = 1;
  for (i = 0; i < n; i += 1) {
    x = (x * 48271) % 2147483647;
    A[i] = x % 4;
    x = (x * 48271) % 2147483647;
    B[i] = x % 4;
  }
  for (j = 0; j < n + 1; j += 1) {
    ROW[j] = j;
  }
  for (i = 0; i < n; i += 1) {
    diagonal = ROW[0];
    ROW[0] = i + 1;
    a = A[i];
    for (j = 0; j < n; j += 1) {
      best = diagonal;
      if (a != B[j]) {
        best = best + 1;
      }
      diagonal = ROW[j + 1];
      if (diagonal + 1 < best) {
        best = diagonal + 1;
      }
      left = ROW[j] + 1;
      if (left < best) {
        best = left;
      }
      ROW[j + 1] = best;
    }
  }
  return ROW[n];
}
#include "../entry.h"
