// Counts the clusters of n random bond percolation grids, with a union-find forest.
#define L 64
static int PARENT[4096];
static int SIZE[4096];
static int find(int v) {
  while (PARENT[v] != v) {
    PARENT[v] = PARENT[PARENT[v]];
    v = PARENT[v];
  }
  return v;
}
static int unite(int u, int v) {
  int a = find(u);
  int b = find(v);
  if (a == b) {
    return 0;
  }
  if (SIZE[a] < SIZE[b]) {
    PARENT[a] = b;
    SIZE[b] += SIZE[a];
  } else {
    PARENT[b] = a;
    SIZE[a] += SIZE[b];
  }
  return 1;
}
static long long kernel(int n) {
  long long seed = 2024;
  long long total = 0;
  for (int trial = 0; trial < n; trial++) {
    for (int i = 0; i < L * L; i++) {
      PARENT[i] = i;
      SIZE[i] = 1;
    }
    int clusters = L * L;
    for (int row = 0; row < L; row++) {
      for (int col = 0; col < L; col++) {
        int site = row * L + col;
        seed = seed * 16807 % 2147483647;
        if (col + 1 < L && seed % 100 < 50) {
          clusters -= unite(site, site + 1);
        }
        seed = seed * 16807 % 2147483647;
        if (row + 1 < L && seed % 100 < 50) {
          clusters -= unite(site, site + L);
        }
      }
    }
    total += clusters;
  }
  return total;
}
#include "../entry.h"
