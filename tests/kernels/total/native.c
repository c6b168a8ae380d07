#include <stdint.h>

int64_t total(const int32_t* data, int32_t length) {
  int64_t sum = 0;
  for (int32_t i = 0; i < length; ++i) sum += data[i];
  return sum;
}
