// The lengths of Huffman codes for n random frequency tables, with a binary heap.
#define SYMBOLS 256
static int HEAP[257];
static int size = 0;
static void push(int weight) {
  size += 1;
  int i = size;
  while (i > 1 && HEAP[i / 2] > weight) {
    HEAP[i] = HEAP[i / 2];
    i = i / 2;
  }
  HEAP[i] = weight;
}
static int pop(void) {
  int least = HEAP[1];
  int last = HEAP[size];
  size -= 1;
  int i = 1;
  while (2 * i <= size) {
    int child = 2 * i;
    if (child < size && HEAP[child + 1] < HEAP[child]) {
      child += 1;
    }
    if (HEAP[child] >= last) {
      break;
    }
    HEAP[i] = HEAP[child];
    i = child;
  }
  HEAP[i] = last;
  return least;
}
static long long kernel(int n) {
  long long seed = 1952;
  long long bits = 0;
  for (int trial = 0; trial < n; trial++) {
    size = 0;
    for (int i = 0; i < SYMBOLS; i++) {
      seed = seed * 16807 % 2147483647;
      push((int)(1 + seed % 5000));
    }
    while (size > 1) {
      int a = pop();
      int b = pop();
      bits += a + b;
      push(a + b);
    }
  }
  return bits;
}
#include "../entry.h"
