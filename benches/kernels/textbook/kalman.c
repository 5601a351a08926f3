// Tracks a randomly driven cart through n noisy readings with a Kalman filter.
static long long kernel(int n) {
  long long seed = 1960;
  double dt = 0.1;
  double place = 0.0;
  double speed = 1.0;
  double x = 0.0;
  double v = 0.0;
  double pxx = 1.0;
  double pxv = 0.0;
  double pvv = 1.0;
  double squares = 0.0;
  for (int step = 0; step < n; step++) {
    seed = seed * 16807 % 2147483647;
    speed += 0.2 * (seed / 2147483647.0 - 0.5);
    place += dt * speed;
    seed = seed * 16807 % 2147483647;
    double reading = place + seed / 2147483647.0 - 0.5;
    x += dt * v;
    pxx += dt * (2.0 * pxv + dt * pvv);
    pxv += dt * pvv;
    pvv += 0.0033;
    double gainx = pxx / (pxx + 0.083);
    double gainv = pxv / (pxx + 0.083);
    double surprise = reading - x;
    x += gainx * surprise;
    v += gainv * surprise;
    pvv -= gainv * pxv;
    pxv -= gainx * pxv;
    pxx -= gainx * pxx;
    squares += (x - place) * (x - place);
  }
  return (long long)(squares * 10000.0);
}
#include "../entry.h"
