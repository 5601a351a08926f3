// Counts the points of an n by n grid inside a star-shaped polygon, by ray casting.
#define CORNERS 60
static double PX[60];
static double PY[60];
static int inside(double x, double y) {
  int crossings = 0;
  int j = CORNERS - 1;
  for (int i = 0; i < CORNERS; i++) {
    if ((PY[i] > y && PY[j] <= y) || (PY[j] > y && PY[i] <= y)) {
      if (x < PX[i] + (y - PY[i]) * (PX[j] - PX[i]) / (PY[j] - PY[i])) {
        crossings += 1;
      }
    }
    j = i;
  }
  return crossings % 2;
}
static long long kernel(int n) {
  double c = 1.0;
  double s = 0.0;
  for (int i = 0; i < CORNERS; i++) {
    double radius = 0.5 + i * 7 % 11 / 20.0;
    PX[i] = radius * c;
    PY[i] = radius * s;
    double turned = c * 0.9945218953682733 - s * 0.10452846326765347;
    s = s * 0.9945218953682733 + c * 0.10452846326765347;
    c = turned;
  }
  int count = 0;
  for (int row = 0; row < n; row++) {
    for (int col = 0; col < n; col++) {
      count += inside((2.0 * col + 1.0) / n - 1.0, (2.0 * row + 1.0) / n - 1.0);
    }
  }
  return count;
}
#include "../entry.h"
