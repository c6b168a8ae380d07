#include "vm/loading/loaded_classes.h"

#include "vm/calls/exceptions.h"
#include "vm/loading/class_loading.h"
#include "vm/runtime/runtime.h"
#include "vm/verifier/verifier.h"

namespace ferry::vm {
namespace {

Lineage lineageOf(const Class& type) {
  Lineage lineage;
  for (const Class* next = &type; next != nullptr; next = next->super)
    lineage.push_back({next->file.get(), next->loader});
  return lineage;
}

// Leaves an exception pending when it fails.
class LoaderSource final : public ClassSource {
 public:
  LoaderSource(Thread& thread, Loader& loader) : thread_(thread), loader_(loader) {}

  Lineage load(std::string_view name) override {
    HandleScope scope(thread_);
    Result<Class*> type = loadClass(thread_, loader_, name);
    return type.ok() ? lineageOf(*type.value()) : Lineage();
  }

 private:
  Thread& thread_;
  Loader& loader_;
};

}  // namespace

Result<void> verifyLoadedClass(Thread& thread, Class& type) {
  LoaderSource source(thread, *type.loader);
  std::optional<VerifyFault> fault =
      runtime().options.verifiesClasses ? verifyClass(lineageOf(type), source) : checkBasicTypes(*type.file);
  if (!fault) return {};
  if (fault->kind == VerifyFault::Kind::MissingClass) return Thrown{};
  bool isInCode = fault->kind == VerifyFault::Kind::Code;
  return throwNew(thread, isInCode ? "java/lang/VerifyError" : "java/lang/ClassFormatError", fault->message);
}

}  // namespace ferry::vm
