// n fourth-order Runge-Kutta steps of the Lorenz system.
static double D[3];
static void slope(double x, double y, double z) {
  D[0] = 10.0 * (y - x);
  D[1] = (x * (28.0 - z)) - y;
  D[2] = (x * y) - (2.6666666666666665 * z);
}
static long long kernel(int n) {
  double x;
  double y;
  double z;
  double h;
  double half;
  double sixth;
  int i;
  double sx;
  double sy;
  double sz;
  x = 1.0;
  y = 1.0;
  z = 1.0;
  h = 0.001;
  half = h * 0.5;
  sixth = h / 6.0;
  for (i = 0; i < n; i += 1) {
    slope(x, y, z);
    sx = D[0];
    sy = D[1];
    sz = D[2];
    slope(x + (half * D[0]), y + (half * D[1]), z + (half * D[2]));
    sx = sx + (2.0 * D[0]);
    sy = sy + (2.0 * D[1]);
    sz = sz + (2.0 * D[2]);
    slope(x + (half * D[0]), y + (half * D[1]), z + (half * D[2]));
    sx = sx + (2.0 * D[0]);
    sy = sy + (2.0 * D[1]);
    sz = sz + (2.0 * D[2]);
    slope(x + (h * D[0]), y + (h * D[1]), z + (h * D[2]));
    x = x + (sixth * (sx + D[0]));
    y = y + (sixth * (sy + D[1]));
    z = z + (sixth * (sz + D[2]));
  }
  return (long long)(((__builtin_fabs(x) + __builtin_fabs(y)) + z) * 1000000000.0);
}
#include "../entry.h"
