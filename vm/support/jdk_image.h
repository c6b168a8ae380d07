// The JDK's own classes, read from its lib/modules through its own libjimage.so.
//
// That library lists libjvm.so as a dependency, so it loads only into an executable that carries this soname.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::vm {

class JdkImage {
 public:
  struct Entry {
    std::vector<uint8_t> bytes;
    std::string_view module;  // Such as "java.base". Lives as long as the image.
  };

  // Null if the image cannot be read; `error`, if given, then says why.
  static std::unique_ptr<JdkImage> open(const std::string& javaHome, std::string* error = nullptr);

  JdkImage(const JdkImage&) = delete;
  JdkImage& operator=(const JdkImage&) = delete;
  ~JdkImage();

  // The name of the module that has the class's package, or null.
  const char* moduleOf(std::string_view internalClassName) const;
  // Searches every module of the image, whichever loader it belongs to. Thread-safe.
  std::optional<Entry> find(std::string_view internalClassName) const;

 private:
  struct Library;

  explicit JdkImage(std::unique_ptr<Library> library);

  std::unique_ptr<Library> library_;
};

}  // namespace ferry::vm
