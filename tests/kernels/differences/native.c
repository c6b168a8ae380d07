#include <stdint.h>

int32_t differences(const int32_t* in, int32_t* out, int32_t from, int32_t to) {
  int32_t sum = 0;
  for (int32_t i = to - 1; i >= from; --i) sum += out[i] = in[i] - in[i - 1];
  return sum;
}
