// A board with two memory banks and a DMA engine, as its maker would write the plug-in. Its one kernel multiplies the
// ints of bank 0 by a constant into bank 1, and sums them. The hardware is played by the functions themselves.
//
// The factor -1 breaks the board and -2 hangs it. A board whose address is "doomed" cannot be recovered.
#include <ferry/device.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kBanks = 2, kBankBytes = 1 << 20, kChunkBytes = 4096, kResult = 0x10, kFactor = 0x18, kLength = 0x1c };

struct FerryInstance {
  uint32_t banks[kBanks][kBankBytes / 4];
  FerryTransfer transfers[kBanks];
  uint64_t movedBytes[kBanks];
  uint64_t constants[16];
  int pollsLeft;
};

static FerryInstance* openKernel(const FerryKernel* kernel, char* error, size_t errorBytes) {
  return calloc(1, sizeof(FerryInstance));
}

static void closeKernel(FerryInstance* board) { free(board); }

static int deviceInfo(const char* address, FerryDeviceInfo* info) {
  info->slots = 2;
  info->memoryBytes = 64 << 20;
  snprintf(info->description, sizeof info->description, "Example board");
  return FERRY_OK;
}

static int canDo(const char* address, const char* kernelName, const char* imagePath) {
  return strcmp(kernelName, "scale") == 0;
}

static int program(const char* address, uint32_t slot, const char* kernelName, const char* imagePath) {
  fprintf(stderr, "board: programming slot %u of `%s` with %s\n", slot, address, kernelName);
  return FERRY_OK;
}

static int recover(const char* address) { return strcmp(address, "doomed") != 0 ? FERRY_OK : FERRY_FAULT; }

static int begin(FerryInstance* board, const char* address, uint32_t slot) { return slot < 2 ? FERRY_OK : FERRY_FAULT; }

static int kernelInfo(FerryInstance* board, FerryKernelInfo* info) {
  info->banks = kBanks;
  info->bankBytes = kBankBytes;
  return FERRY_OK;
}

static int putConstant(FerryInstance* board, uint32_t offset, uint64_t value) {
  if (offset / 4 >= 16) return FERRY_FAULT;
  board->constants[offset / 4] = value;
  return FERRY_OK;
}

static int getConstant(FerryInstance* board, uint32_t offset, uint64_t* value) {
  if (offset / 4 >= 16) return FERRY_FAULT;
  *value = board->constants[offset / 4];
  return FERRY_OK;
}

static int transferStart(FerryInstance* board, const FerryTransfer* transfer) {
  board->transfers[transfer->bank] = *transfer;
  board->movedBytes[transfer->bank] = 0;
  return FERRY_OK;
}

static int transferStatus(FerryInstance* board, uint32_t bank) {
  const FerryTransfer* transfer = &board->transfers[bank];
  uint64_t left = transfer->bytes - board->movedBytes[bank];
  if (left == 0) return FERRY_OK;
  uint64_t bytes = left < kChunkBytes ? left : kChunkBytes;
  char* onBoard = (char*)board->banks[bank] + board->movedBytes[bank];
  char* onHost = (char*)transfer->data + board->movedBytes[bank];
  memcpy(transfer->toDevice ? onBoard : onHost, transfer->toDevice ? onHost : onBoard, bytes);
  board->movedBytes[bank] += bytes;
  return FERRY_BUSY;
}

static int transferFinish(FerryInstance* board, uint32_t bank) {
  return board->movedBytes[bank] == board->transfers[bank].bytes ? FERRY_OK : FERRY_FAULT;
}

static int start(FerryInstance* board) {
  board->pollsLeft = 3;
  return FERRY_OK;
}

static int poll(FerryInstance* board, uint64_t* cycles) {
  int32_t factor = (int32_t)board->constants[kFactor / 4];
  if (factor == -1) return FERRY_FAULT;
  if (factor == -2 || board->pollsLeft-- > 0) return FERRY_BUSY;
  uint32_t sum = 0;
  *cycles = board->constants[kLength / 4];
  for (uint64_t i = 0; i < *cycles; ++i) sum += board->banks[1][i] = board->banks[0][i] * factor;
  board->constants[kResult / 4] = sum;
  return FERRY_OK;
}

static void clear(FerryInstance* board) { memset(board->transfers, 0, sizeof board->transfers); }

#ifdef OWN_BUFFERS
static void* allocateBuffer(FerryInstance* board, uint64_t bytes) { return malloc(bytes); }

static void freeBuffer(FerryInstance* board, void* buffer) { free(buffer); }
#endif

const FerryDevice* ferry_device(void) {
  static const FerryDevice device = {
      .size = sizeof device,
      .version = FERRY_DEVICE_VERSION,
      .name = "board",
      .open = openKernel,
      .close = closeKernel,
      .deviceInfo = deviceInfo,
      .canDo = canDo,
      .program = program,
      .recover = recover,
      .begin = begin,
      .kernelInfo = kernelInfo,
      .putConstant = putConstant,
      .getConstant = getConstant,
      .transferStart = transferStart,
      .transferStatus = transferStatus,
      .transferFinish = transferFinish,
      .start = start,
      .poll = poll,
      .clear = clear,
#ifdef OWN_BUFFERS
      .allocateBuffer = allocateBuffer,
      .freeBuffer = freeBuffer,
#endif
  };
  return &device;
}
