// Total escape iterations over an n x n grid.
static long long kernel(int n) {
  int total;
  int py;
  double ci;
  int px;
  double cr;
  double x;
  double y;
  int i;
  double v;
  total = 0;
  for (py = 0; py < n; py += 1) {
    ci = ((2.0 * (double)(py)) / (double)(n)) - 1.0;
    for (px = 0; px < n; px += 1) {
      cr = ((2.0 * (double)(px)) / (double)(n)) - 1.5;
      x = 0.0;
      y = 0.0;
      i = 0;
      while ((i < 150) && (((x * x) + (y * y)) <= 4.0)) {
        v = ((x * x) - (y * y)) + cr;
        y = ((2.0 * x) * y) + ci;
        x = v;
        i = i + 1;
      }
      total = total + i;
    }
  }
  return total;
}
#include "../entry.h"
