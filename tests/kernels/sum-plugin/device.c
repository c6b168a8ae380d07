// The smallest device plug-in: it sums the ints at the address in its first register.
#include <ferry/device.h>

static FerryInstance* openKernel(const FerryKernel* kernel, char* error, size_t errorBytes) {
  static char stateless;
  return (FerryInstance*)&stateless;
}

static void run(FerryInstance* instance, FerryCall* call) {
  FerryArray array;
  if (call->host->describe(call->host, call->values[0], &array) == FERRY_FAULT) return;
  for (uint64_t index = 0; index < array.length; ++index) {
    int32_t element;
    FerryBurst burst = {call->values[0] + index * sizeof element, sizeof element, 0, call->cycles};
    int64_t wait = call->host->read(call->host, &burst, &element);
    if (wait == FERRY_FAULT) return;
    call->cycles += wait;
    call->result += element;
  }
}

static void closeKernel(FerryInstance* instance) {}

const FerryDevice* ferry_device(void) {
  static const FerryDevice device = {sizeof device, FERRY_DEVICE_VERSION, "sum", openKernel, run, closeKernel};
  return &device;
}
