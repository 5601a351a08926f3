// Prices American puts at n strikes by backward induction on a binomial tree.
#define STEPS 150
static double STOCK[151];
static double VALUE[151];
static double price(double strike) {
  double up = 1.0 + 0.25 * __builtin_sqrt(1.0 / STEPS);
  double down = 1.0 / up;
  double growth = 1.0 + 0.04 / STEPS;
  double p = (growth - down) / (up - down);
  double discount = 1.0 / growth;
  double lowest = 100.0;
  for (int i = 0; i < STEPS; i++) {
    lowest *= down;
  }
  for (int i = 0; i <= STEPS; i++) {
    STOCK[i] = lowest;
    VALUE[i] = 0.0;
    if (strike > lowest) {
      VALUE[i] = strike - lowest;
    }
    lowest *= up * up;
  }
  for (int level = STEPS - 1; level >= 0; level--) {
    for (int i = 0; i <= level; i++) {
      STOCK[i] *= up;
      double value = discount * (p * VALUE[i + 1] + (1.0 - p) * VALUE[i]);
      if (strike - STOCK[i] > value) {
        value = strike - STOCK[i];
      }
      VALUE[i] = value;
    }
  }
  return VALUE[0];
}
static long long kernel(int n) {
  double total = 0.0;
  for (int k = 0; k < n; k++) {
    total += price(80.0 + 40.0 * k / n);
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
