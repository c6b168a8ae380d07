#include "vm/support/jdk_image.h"

#include <dlfcn.h>

#include <utility>

namespace ferry::vm {

// The JDK ships no header for libjimage.so.
struct JdkImage::Library {
  void* (*open)(const char* path, int32_t* error) = nullptr;
  void (*close)(void* image) = nullptr;
  const char* (*packageToModule)(void* image, const char* package) = nullptr;
  int64_t (*findResource)(void* image, const char* module, const char* version, const char* name,
                          int64_t* size) = nullptr;
  int64_t (*getResource)(void* image, int64_t location, uint8_t* buffer, int64_t size) = nullptr;
  void* image = nullptr;
};

namespace {

template <typename Function>
bool bind(void* handle, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(handle, name));
  return function != nullptr;
}

}  // namespace

std::unique_ptr<JdkImage> JdkImage::open(const std::string& javaHome, std::string* error) {
  auto library = std::make_unique<Library>();
  void* handle = dlopen((javaHome + "/lib/libjimage.so").c_str(), RTLD_LAZY);
  if (handle == nullptr || !bind(handle, "JIMAGE_Open", library->open) ||
      !bind(handle, "JIMAGE_Close", library->close) ||
      !bind(handle, "JIMAGE_PackageToModule", library->packageToModule) ||
      !bind(handle, "JIMAGE_FindResource", library->findResource) ||
      !bind(handle, "JIMAGE_GetResource", library->getResource)) {
    if (error != nullptr) *error = dlerror();
    return nullptr;
  }
  std::string path = javaHome + "/lib/modules";
  int32_t status = 0;
  library->image = library->open(path.c_str(), &status);
  if (library->image == nullptr) {
    if (error != nullptr) *error = path + " is missing or damaged";
    return nullptr;
  }
  return std::unique_ptr<JdkImage>(new JdkImage(std::move(library)));
}

JdkImage::JdkImage(std::unique_ptr<Library> library) : library_(std::move(library)) {}

JdkImage::~JdkImage() { library_->close(library_->image); }

const char* JdkImage::moduleOf(std::string_view internalClassName) const {
  size_t slash = internalClassName.rfind('/');
  if (slash == std::string_view::npos || slash == 0) return nullptr;  // A module has no unnamed package.
  return library_->packageToModule(library_->image, std::string(internalClassName.substr(0, slash)).c_str());
}

std::optional<JdkImage::Entry> JdkImage::find(std::string_view internalClassName) const {
  const char* module = moduleOf(internalClassName);
  if (module == nullptr) return std::nullopt;

  std::string resource = std::string(internalClassName) + ".class";
  int64_t size = 0;
  int64_t location = library_->findResource(library_->image, module, "17", resource.c_str(), &size);
  if (location == 0) return std::nullopt;
  Entry entry{std::vector<uint8_t>(size), module};
  library_->getResource(library_->image, location, entry.bytes.data(), size);
  return entry;
}

}  // namespace ferry::vm
