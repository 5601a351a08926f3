// n Lax-Friedrichs steps of Burgers' equation on a ring.
#define CELLS 2000
static double U[2002];
static double NEXT[2002];
static double flux(double u) {
  return 0.5 * u * u;
}
static long long kernel(int n) {
  for (int i = 1; i <= CELLS; i++) {
    double x = (i - 0.5) / CELLS;
    U[i] = 0.2 + 16.0 * x * x * (1.0 - x) * (1.0 - x);
  }
  for (int step = 0; step < n; step++) {
    U[0] = U[CELLS];
    U[CELLS + 1] = U[1];
    for (int i = 1; i <= CELLS; i++) {
      NEXT[i] = 0.5 * (U[i - 1] + U[i + 1]) - 0.25 * (flux(U[i + 1]) - flux(U[i - 1]));
    }
    for (int i = 1; i <= CELLS; i++) {
      U[i] = NEXT[i];
    }
  }
  double total = 0.0;
  for (int i = 1; i <= CELLS; i++) {
    total += U[i] * U[i] * i;
  }
  return (long long)(total * 1000.0);
}
#include "../entry.h"
