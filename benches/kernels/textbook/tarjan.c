// Counts the strongly connected components of n random digraphs with Tarjan's algorithm.
#define V 600
static int TARGET[1200];
static int ORDER[600];
static int LOW[600];
static int STACK[600];
static int WAITING[600];
static int counter = 0;
static int top = 0;
static int visit(int v) {
  int found = 0;
  counter += 1;
  ORDER[v] = counter;
  LOW[v] = counter;
  STACK[top] = v;
  top += 1;
  WAITING[v] = 1;
  for (int e = 2 * v; e < 2 * v + 2; e++) {
    int w = TARGET[e];
    if (ORDER[w] == 0) {
      found += visit(w);
      if (LOW[w] < LOW[v]) {
        LOW[v] = LOW[w];
      }
    } else if (WAITING[w] == 1 && ORDER[w] < LOW[v]) {
      LOW[v] = ORDER[w];
    }
  }
  if (LOW[v] == ORDER[v]) {
    while (WAITING[v] == 1) {
      top -= 1;
      WAITING[STACK[top]] = 0;
    }
    found += 1;
  }
  return found;
}
static long long kernel(int n) {
  long long seed = 1972;
  long long total = 0;
  for (int graph = 0; graph < n; graph++) {
    for (int e = 0; e < V * 2; e++) {
      seed = seed * 48271 % 2147483647;
      TARGET[e] = seed % V;
    }
    for (int v = 0; v < V; v++) {
      ORDER[v] = 0;
    }
    counter = 0;
    for (int v = 0; v < V; v++) {
      if (ORDER[v] == 0) {
        total += visit(v);
      }
    }
  }
  return total;
}
#include "../entry.h"
