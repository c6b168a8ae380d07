#include "vm/objects/method.h"

#include <mutex>

#include "vm/bytecode/type_flow.h"
#include "vm/calls/decoded_code.h"
#include "vm/code/compiled_calls.h"
#include "vm/code/compiled_code.h"
#include "vm/objects/class.h"
#include "vm/support/id_table.h"

namespace ferry::vm {
namespace {

IdTable<Method> methodsById;
std::mutex entryMutex;

}  // namespace

Method::Method(Class& holder, const MethodInfo& info, MethodKind kind, uint32_t id)
    : entry(entryAdapterAddress()),
      holder(&holder),
      info(&info),
      id(methodsById.add(this, id)),
      kind(kind),
      annotations(holder.honoursVmAnnotations ? info.vmAnnotations : 0),
      argumentSlots(parameterSlotCount(info.descriptor) + (is(kStatic) ? 0 : 1)),
      returnType(basicTypeOf(returnDescriptor(info.descriptor))) {}

Method::~Method() {
  methodsById.remove(id);
  delete decoded.load();
  delete typeFlow_.load();
}

Method& Method::byId(uint32_t id) { return *methodsById[id]; }

Method** Method::idTable() { return methodsById.entries(); }

void Method::leaveIdsToMaster() { methodsById.leaveLowerHalf(); }

bool Method::areIdsScarce() { return methodsById.isNearlyFull(); }

bool Method::isObjectConstructor() const { return holder->super == nullptr && isConstructor(); }

bool Method::isHidden() const { return has(kHidden) || holder->isHidden || isLinker(); }

std::string Method::qualifiedName() const { return holder->javaName() + "." + std::string(name()); }

std::string Method::sourceSignature() const { return vm::sourceSignature(*holder, name(), descriptor()); }

int Method::lineNumber(uint32_t bci) const { return is(kNative) ? -2 : holder->file->lineNumber(*info, bci); }

const TypeFlow& Method::typeFlow() {
  if (typeFlow_ == nullptr) {
    auto analysis = TypeFlow::analyze(*holder->file, *info);
    if (const auto* error = std::get_if<std::string>(&analysis)) fatal((qualifiedName() + ": " + *error).c_str());
    auto* fresh = new TypeFlow(std::get<TypeFlow>(std::move(analysis)));
    TypeFlow* none = nullptr;
    if (!typeFlow_.compare_exchange_strong(none, fresh)) delete fresh;
  }
  return *typeFlow_;
}

void Method::updateEntry() {
  std::scoped_lock lock(entryMutex);
  bool leadsToBody = dispatcher == nullptr;
  CompiledCode* code = compiled;
  entry = leadsToBody && code != nullptr ? code->entry : entryAdapterAddress();
  interpreterEntry = leadsToBody && code == nullptr && native == nullptr ? decoded.load() : nullptr;
}

std::string sourceSignature(const Class& holder, std::string_view name, std::string_view descriptor) {
  std::string parameters;
  std::string_view result = forEachParameter(descriptor, [&](std::string_view parameter) {
    parameters += (parameters.empty() ? "" : ", ") + sourceTypeName(parameter);
  });
  return sourceTypeName(result) + " " + holder.javaName() + "." + std::string(name) + "(" + parameters + ")";
}

}  // namespace ferry::vm
