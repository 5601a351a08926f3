// Maximum matchings in n random bipartite graphs, by augmenting paths.
#define V 300
#define DEGREE 3
static int EDGE[900];
static int MATE[300];
static int SEEN[300];
static int augment(int u, int stamp) {
  for (int k = 0; k < DEGREE; k++) {
    int v = EDGE[u * DEGREE + k];
    if (SEEN[v] != stamp) {
      SEEN[v] = stamp;
      if (MATE[v] < 0 || augment(MATE[v], stamp) == 1) {
        MATE[v] = u;
        return 1;
      }
    }
  }
  return 0;
}
static long long kernel(int n) {
  long long seed = 1955;
  long long total = 0;
  for (int graph = 0; graph < n; graph++) {
    for (int e = 0; e < V * DEGREE; e++) {
      seed = seed * 48271 % 2147483647;
      EDGE[e] = seed % V;
    }
    for (int v = 0; v < V; v++) {
      MATE[v] = -1;
      SEEN[v] = -1;
    }
    for (int u = 0; u < V; u++) {
      total += augment(u, u);
    }
  }
  return total;
}
#include "../entry.h"
