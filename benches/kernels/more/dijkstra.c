// Shortest paths from n sources in a pseudo-random graph, with a binary heap.
static int TO[50000];
static int WEIGHT[50000];
static int DIST[10000];
static int COST[50002];
static int NODE[50002];
static void push(int size, int cost, int node) {
  int parent;
  while (size > 1) {
    parent = size / 2;
    if (COST[parent] <= cost) {
      break;
    }
    COST[size] = COST[parent];
    NODE[size] = NODE[parent];
    size = parent;
  }
  COST[size] = cost;
  NODE[size] = node;
}
static void pop(int size) {
  int cost;
  int node;
  int hole;
  int child;
  cost = COST[size];
  node = NODE[size];
  hole = 1;
  child = 2;
  while (child < size) {
    if (COST[child + 1] < COST[child]) {
      child = child + 1;
    }
    if (cost <= COST[child]) {
      break;
    }
    COST[hole] = COST[child];
    NODE[hole] = NODE[child];
    hole = child;
    child = hole + hole;
  }
  COST[hole] = cost;
  NODE[hole] = node;
}
static long long kernel(int n) {
  long long x;
  int e;
  long long total;
  int source;
  int i;
  int size;
  int d;
  int u;
  int v;
  int w;
  x = 7;
  for (e = 0; e < 50000; e += 1) {
    x = (x * 48271) % 2147483647;
    TO[e] = x % 10000;
    WEIGHT[e] = ((x / 10000) % 100) + 1;
  }
  total = 0;
  for (source = 0; source < n; source += 1) {
    for (i = 0; i < 10000; i += 1) {
      DIST[i] = 1000000;
    }
    DIST[source] = 0;
    size = 1;
    push(size, 0, source);
    while (size > 0) {
      d = COST[1];
      u = NODE[1];
      pop(size);
      size = size - 1;
      if (d == DIST[u]) {
        total = total + d;
        for (e = u * 5; e < (u * 5) + 5; e += 1) {
          v = TO[e];
          w = d + WEIGHT[e];
          if (w < DIST[v]) {
            DIST[v] = w;
            size = size + 1;
            push(size, w, v);
          }
        }
      }
    }
  }
  return total;
}
#include "../entry.h"
