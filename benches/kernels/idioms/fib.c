// Naive recursive Fibonacci.
static int fib(int n) {
  if (n < 2) {
    return n;
  }
  return fib(n - 1) + fib(n - 2);
}
static long long kernel(int n) {
  return fib(n);
}
#include "../entry.h"
