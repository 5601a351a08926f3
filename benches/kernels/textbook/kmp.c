// Finds n patterns in a random text with the Knuth-Morris-Pratt algorithm.
#define LENGTH 10000
#define M 7
static int TEXT[10000];
static int PATTERN[7];
static int BORDER[7];
static long long kernel(int n) {
  long long seed = 31;
  for (int i = 0; i < LENGTH; i++) {
    seed = seed * 16807 % 2147483647;
    TEXT[i] = seed % 3;
  }
  long long total = 0;
  for (int p = 0; p < n; p++) {
    for (int i = 0; i < M; i++) {
      seed = seed * 16807 % 2147483647;
      PATTERN[i] = seed % 3;
    }
    int k = 0;
    for (int i = 1; i < M; i++) {
      while (k > 0 && PATTERN[i] != PATTERN[k]) {
        k = BORDER[k - 1];
      }
      if (PATTERN[i] == PATTERN[k]) {
        k += 1;
      }
      BORDER[i] = k;
    }
    k = 0;
    for (int i = 0; i < LENGTH; i++) {
      while (k > 0 && TEXT[i] != PATTERN[k]) {
        k = BORDER[k - 1];
      }
      if (TEXT[i] == PATTERN[k]) {
        k += 1;
      }
      if (k == M) {
        total += i;
        k = BORDER[k - 1];
      }
    }
  }
  return total;
}
#include "../entry.h"
