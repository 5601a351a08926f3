// n random walks, each with its own generator, until one of two walls.
static int ENDS[2];
static long long kernel(int n) {
  long long steps;
  int w;
  long long g;
  int x;
  steps = 0;
  for (w = 0; w < n; w += 1) {
    g = ((w * 7919) + 13) % 2147483647;
    x = 12;
    while ((x > 0) && (x < 60)) {
      g = (g * 48271) % 2147483647;
      if (g < 1073741824) {
        x = x + 1;
      } else {
        x = x - 1;
      }
      steps = steps + 1;
    }
    ENDS[x / 60] = ENDS[x / 60] + 1;
  }
  return (steps * 1000) + (ENDS[1] % 1000);
}
#include "../entry.h"
