// Breadth-first search from n sources in a pseudo-random graph of 20,000 nodes.
static int FIRST[20001];
static int EDGE[160000];
static int DIST[20000];
static int QUEUE[20000];
static int search(int source) {
  int i;
  int head;
  int tail;
  int total;
  int u;
  int d;
  int e;
  int v;
  for (i = 0; i < 20000; i += 1) {
    DIST[i] = -1;
  }
  DIST[source] = 0;
  QUEUE[0] = source;
  head = 0;
  tail = 1;
  total = 0;
  while (head < tail) {
    u = QUEUE[head];
    head = head + 1;
    d = DIST[u] + 1;
    for (e = FIRST[u]; e < FIRST[u + 1]; e += 1) {
      v = EDGE[e];
      if (DIST[v] < 0) {
        DIST[v] = d;
        total = total + d;
        QUEUE[tail] = v;
        tail = tail + 1;
      }
    }
  }
  return total;
}
static long long kernel(int n) {
  long long x;
  int edges;
  int i;
  int degree;
  int e;
  int total;
  x = 1;
  edges = 0;
  for (i = 0; i < 20000; i += 1) {
    x = (x * 48271) % 2147483647;
    degree = (x % 7) + 2;
    for (e = 0; e < degree; e += 1) {
      x = (x * 48271) % 2147483647;
      EDGE[edges] = x % 20000;
      edges = edges + 1;
    }
    FIRST[i + 1] = edges;
  }
  total = 0;
  for (i = 0; i < n; i += 1) {
    total = total + search(i);
  }
  return total;
}
#include "../entry.h"
