// Calls a function of a native library through libffi. An array that it only reads is passed where it lies; one that
// it writes is a copy, so that a failed call leaves the heap as it was.
#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "hwbridge/device/call_host.h"
#include "hwbridge/device/devices.h"
#include "hwbridge/device/ffi_types.h"

namespace ferry::hwbridge {
namespace {

// What the function writes to, in place of an array.
class ArrayCopy {
 public:
  ArrayCopy(const uint8_t* data, const FerryArray& array)
      : original_(data, data + array.length * array.elementBytes), copy_(original_), elementBytes_(array.elementBytes) {
    copy_.resize(original_.size() + kRedZoneBytes, kRedZoneFill);
  }

  uint8_t* data() { return copy_.data(); }

  bool wasOverrun() const {
    return std::count(copy_.end() - kRedZoneBytes, copy_.end(), kRedZoneFill) != kRedZoneBytes;
  }

  // Only the elements that have changed, since other threads may be writing the rest.
  void writeBack(FerryHost& host, FerryAddress array) const {
    std::vector<uint8_t> strobes(original_.size());
    for (size_t at = 0; at < original_.size(); at += elementBytes_) {
      if (std::memcmp(&original_[at], &copy_[at], elementBytes_) != 0) std::fill_n(&strobes[at], elementBytes_, 1);
    }
    writeArray(host, array, copy_.data(), original_.size(), 0, strobes.data());
  }

 private:
  // Takes the writes of a function that runs a little past the end, where Java would throw.
  static constexpr ptrdiff_t kRedZoneBytes = 4096;
  static constexpr uint8_t kRedZoneFill = 0xA5;

  std::vector<uint8_t> original_;
  std::vector<uint8_t> copy_;
  size_t elementBytes_;
};

class NativeInstance {
 public:
  explicit NativeInstance(const FerryKernel& kernel)
      : manifest_(Manifest::parse(kernel.manifestText, kernel.manifestPath)),
        native_(*manifest_.native),
        valueTypes_(kernel.valueTypes),
        function_(findSymbol(kernel.imagePath, native_.function.name.c_str())),
        values_(kernel.valueCount) {
    if (function_ == nullptr) {
      native_.function.place.refuse("the library defines no function `{}`, or it is static", native_.function.name);
    }
    for (size_t index = 0; index < values_.size(); ++index) {
      types_.push_back(ffiTypeOf(valueTypes_[index]));
      arguments_.push_back(&values_[index]);
    }
    ffi_type* returned = ffiTypeOf(native_.returnsStatus ? 'I' : kernel.resultType);
    ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), returned, types_.data());
  }

  void run(FerryCall& call) {
    FerryHost& host = *call.host;
    Copies copies;
    if (!copyWritten(call, copies)) return;
    for (size_t index = 0; index < values_.size(); ++index) {
      values_[index] = call.values[index];
      if (valueTypes_[index] != 'L') continue;
      if (values_[index] == 0) return host.fail(&host, "an array that it would be given is null");
      const void* data = nullptr;
      if (auto copy = copies.find(values_[index]); copy != copies.end()) {
        data = copy->second.data();
      } else if (host.expose(&host, values_[index], 0, &data) == FERRY_FAULT) {
        return;
      }
      values_[index] = reinterpret_cast<uintptr_t>(data);
    }
    if (!static_cast<CallHost&>(host).beforeNativeFunction()) return;
    ffi_call(&interface_, FFI_FN(function_), &call.result, arguments_.data());
    if (auto status = static_cast<int32_t>(call.result); native_.returnsStatus && status != 0) {
      return host.fail(&host, reasonFor(native_.reasons, status).c_str());
    }
    for (const auto& [address, copy] : copies) {
      if (copy.wasOverrun()) return host.fail(&host, "it wrote past the end of an array, which is out of bounds");
      copy.writeBack(host, address);
    }
  }

 private:
  using Copies = std::map<FerryAddress, ArrayCopy>;

  bool copyWritten(const FerryCall& call, Copies& copies) const {
    FerryHost& host = *call.host;
    for (size_t index = 0; index < values_.size(); ++index) {
      FerryAddress address = call.values[index];
      if (!native_.isWritten[index] || valueTypes_[index] != 'L' || address == 0) continue;
      FerryArray array;
      const void* data = nullptr;
      if (host.expose(&host, address, 0, &data) == FERRY_FAULT ||
          host.describe(&host, address, &array) == FERRY_FAULT) {
        return false;
      }
      copies.try_emplace(address, static_cast<const uint8_t*>(data), array);
    }
    return true;
  }

  Manifest manifest_;
  const NativeLibrary& native_;
  const FerryType* valueTypes_;
  void* function_;
  std::vector<uint64_t> values_;
  std::vector<void*> arguments_;
  std::vector<ffi_type*> types_;
  ffi_cif interface_;
};

}  // namespace

const FerryDevice& nativeDevice() {
  static constexpr FerryDevice kDevice = deviceOf<NativeInstance>("native library");
  return kDevice;
}

}  // namespace ferry::hwbridge
