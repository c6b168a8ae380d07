// Drives a board that has memory banks through one call, with the operations of Moore's Vforce (Table 3.2).
//
// Invariant: however the call ends, the board is cleared before any memory that it was told of goes away.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "hwbridge/device/devices.h"
#include "hwbridge/device/host.h"

namespace ferry::hwbridge {
namespace {

class SteppedCall {
 public:
  SteppedCall(const FerryDevice& device, FerryInstance* instance, const Manifest& manifest, FerryCall& call)
      : device_(device),
        instance_(instance),
        manifest_(manifest),
        banks_(manifest.plugin->banks),
        call_(call),
        host_(*call.host) {}
  SteppedCall(const SteppedCall&) = delete;
  SteppedCall& operator=(const SteppedCall&) = delete;

  ~SteppedCall() {
    device_.clear(instance_);
    for (void* buffer : boardBuffers_) device_.freeBuffer(instance_, buffer);
  }

  void run() {
    check(device_.begin(instance_, call_.address, call_.slot), "begin");
    measureArrays();
    for (size_t index = 0; index < manifest_.registers.size(); ++index) {
      uint32_t offset = *manifest_.registers[index].location.offset;
      check(device_.putConstant(instance_, offset, call_.values[index]), "putConstant");
    }
    sendBanks();
    check(device_.start(instance_), "start");
    uint64_t cycles = 0;
    await("poll", [&] { return device_.poll(instance_, &cycles); });
    call_.cycles += cycles;
    if (uint64_t status = manifest_.status ? constantAt(manifest_.status->location) : 0; status != 0) {
      throw KernelFault(reasonFor(manifest_.status->reasons, static_cast<int64_t>(status)));
    }
    if (manifest_.result.kind == ResultSource::Kind::Location) call_.result = constantAt(manifest_.result.location);
    fetchBanks();
  }

 private:
  struct Array {
    FerryAddress address;
    uint64_t bytes;
    void* received;
  };

  [[noreturn]] void failDevice(const std::string& reason) {
    call_.deviceFailed = 1;
    throw KernelFault(reason);
  }

  void check(int status, std::string_view step) {
    if (status != FERRY_OK) failDevice(fmt::format("the device reports an error in `{}`", step));
  }

  static uint64_t checked(int64_t reply) {
    if (reply == FERRY_FAULT) throw KernelFault("the host refused an access");  // It has the true reason.
    return reply;
  }

  template <typename Ask>
  void await(std::string_view step, Ask ask) {
    using Clock = std::chrono::steady_clock;
    int64_t patienceMillis = manifest_.plugin->timeoutMillis;
    Clock::time_point began = Clock::now();
    int status = ask();
    for (; status == FERRY_BUSY; status = ask()) {
      Clock::duration waited = Clock::now() - began;
      if (waited > std::chrono::milliseconds(patienceMillis)) {
        failDevice(fmt::format("the device is still busy in `{}` after {} ms (`timeout_ms`)", step, patienceMillis));
      }
      // A short wait spins, and a long one overshoots by little.
      if (waited > std::chrono::milliseconds(1)) std::this_thread::sleep_for(waited / 32);
    }
    check(status, step);
  }

  uint64_t constantAt(const Location& location) {
    uint64_t value = 0;
    check(device_.getConstant(instance_, *location.offset, &value), "getConstant");
    return value;
  }

  void measureArrays() {
    FerryKernelInfo info{sizeof info, 0, 0};
    if (device_.kernelInfo != nullptr) check(device_.kernelInfo(instance_, &info), "kernelInfo");
    const uint64_t* addresses = call_.values + manifest_.registers.size() + 3 * manifest_.streams.size();
    for (const Bank& bank : banks_) {
      FerryArray array;
      checked(host_.describe(&host_, *addresses, &array));
      if (array.elementType == 'L') throw KernelFault(fmt::format("bank {} cannot hold references", bank.number));
      uint64_t bytes = array.length * array.elementBytes;
      if (info.banks != 0 && bank.number >= info.banks) {
        throw KernelFault(fmt::format("there is no bank {}; the kernel has {}", bank.number, info.banks));
      }
      if (info.bankBytes != 0 && bytes > info.bankBytes) {
        throw KernelFault(fmt::format("{} bytes do not fit the {} of bank {}", bytes, info.bankBytes, bank.number));
      }
      arrays_.push_back({*addresses++, bytes, nullptr});
    }
  }

  void* newBuffer(uint64_t bytes) {
    if (device_.allocateBuffer == nullptr) return ownBuffers_.emplace_back(bytes).data();
    void* buffer = device_.allocateBuffer(instance_, std::max<uint64_t>(bytes, 1));
    if (buffer == nullptr) throw KernelFault(fmt::format("the device has no DMA buffer of {} bytes", bytes));
    return boardBuffers_.emplace_back(buffer);
  }

  void finishTransfers(bool Bank::* direction) {
    for (const Bank& bank : banks_) {
      if (!(bank.*direction)) continue;
      if (device_.transferStatus != nullptr) {
        await("transferStatus", [&] { return device_.transferStatus(instance_, bank.number); });
      }
      if (device_.transferFinish != nullptr) check(device_.transferFinish(instance_, bank.number), "transferFinish");
    }
  }

  void sendBanks() {
    for (size_t index = 0; index < banks_.size(); ++index) {
      if (!banks_[index].goesIn) continue;
      const void* data = nullptr;
      call_.cycles = std::max(call_.cycles, checked(host_.expose(&host_, arrays_[index].address, 0, &data)));
      FerryTransfer transfer{banks_[index].number, 1, const_cast<void*>(data), arrays_[index].bytes};
      if (device_.allocateBuffer != nullptr)
        transfer.data = std::memcpy(newBuffer(transfer.bytes), data, transfer.bytes);
      check(device_.transferStart(instance_, &transfer), "transferStart");
    }
    finishTransfers(&Bank::goesIn);
  }

  void fetchBanks() {
    for (size_t index = 0; index < banks_.size(); ++index) {
      if (!banks_[index].comesOut) continue;
      Array& array = arrays_[index];
      array.received = newBuffer(array.bytes);
      FerryTransfer transfer{banks_[index].number, 0, array.received, array.bytes};
      check(device_.transferStart(instance_, &transfer), "transferStart");
    }
    finishTransfers(&Bank::comesOut);
    uint64_t wait = 0;
    for (const Array& array : arrays_) {
      if (array.received == nullptr) continue;
      wait = std::max(wait, checked(writeArray(host_, array.address, array.received, array.bytes, call_.cycles)));
    }
    call_.cycles += wait;
  }

  const FerryDevice& device_;
  FerryInstance* instance_;
  const Manifest& manifest_;
  const std::vector<Bank>& banks_;
  FerryCall& call_;
  FerryHost& host_;
  std::vector<Array> arrays_;  // One for each bank.
  std::vector<std::vector<uint8_t>> ownBuffers_;
  std::vector<void*> boardBuffers_;
};

}  // namespace

void runInSteps(const FerryDevice& device, FerryInstance* instance, const Manifest& manifest, FerryCall& call) {
  try {
    SteppedCall(device, instance, manifest, call).run();
  } catch (const KernelFault& fault) {
    call.host->fail(call.host, fault.what());
  }
}

}  // namespace ferry::hwbridge
