// n generations of Conway's Life on a 128 x 128 board.
static int NOW[16900];
static int NEXT[16900];
static long long kernel(int n) {
  long long x;
  int i;
  int j;
  int total;
  int generation;
  int k;
  int near;
  int alive;
  x = 11;
  for (i = 1; i < 129; i += 1) {
    for (j = 1; j < 129; j += 1) {
      x = (x * 48271) % 2147483647;
      NOW[(i * 130) + j] = (x % 3) / 2;
    }
  }
  total = 0;
  for (generation = 0; generation < n; generation += 1) {
    for (i = 1; i < 129; i += 1) {
      for (k = (i * 130) + 1; k < (i * 130) + 129; k += 1) {
        near = ((NOW[k - 131] + NOW[k - 130]) + NOW[k - 129]) + NOW[k - 1];
        near = (((near + NOW[k + 1]) + NOW[k + 129]) + NOW[k + 130]) + NOW[k + 131];
        alive = 0;
        if (near == 3) {
          alive = 1;
        }
        if (near == 2) {
          alive = NOW[k];
        }
        NEXT[k] = alive;
        total = total + alive;
      }
    }
    for (k = 0; k < 16900; k += 1) {
      NOW[k] = NEXT[k];
    }
  }
  return total;
}
#include "../entry.h"
