// Ends every C kernel: exports `run` from a wasm module, or makes a program that prints the result.
#ifdef __wasm__
__attribute__((export_name("run"))) long long run(long long n) { return kernel(n); }
#else
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s N\n", argv[0]);
    return 2;
  }
  printf("%lld\n", kernel(atoi(argv[1])));
}
#endif
