// Counts the proper four-colourings of n random graphs by backtracking.
#define V 13
static int EDGE[169];
static int COLOUR[13];
static int allowed(int v, int c) {
  for (int u = 0; u < v; u++) {
    if (EDGE[v * V + u] == 1 && COLOUR[u] == c) {
      return 0;
    }
  }
  return 1;
}
static int extend(int v) {
  if (v == V) {
    return 1;
  }
  int ways = 0;
  for (int c = 0; c < 4; c++) {
    if (allowed(v, c) == 1) {
      COLOUR[v] = c;
      ways += extend(v + 1);
    }
  }
  return ways;
}
static long long kernel(int n) {
  long long seed = 4711;
  long long total = 0;
  for (int graph = 0; graph < n; graph++) {
    for (int v = 0; v < V; v++) {
      for (int u = 0; u < v; u++) {
        seed = seed * 16807 % 2147483647;
        EDGE[v * V + u] = 0;
        if (seed % 100 < 15 || v - u < 3) {
          EDGE[v * V + u] = 1;
        }
      }
    }
    total += extend(1);
  }
  return total;
}
#include "../entry.h"
