// Where paths join, inference keeps the set of their classes, not a common superclass (Qian, "A formal specification of
// Java Virtual Machine instructions for objects, methods and subroutines", 1999). So a join loads no class.
#include "vm/verifier/type_system.h"

#include <algorithm>

namespace ferry::vm::verifier {
namespace {

// The elements of primitive arrays take the first numbers. A class may be called "I" too, and gets another.
constexpr std::string_view kPrimitives = "ZBCSIJFD";

bool hasPrimitiveElements(Type type) { return type.kind() == Kind::Named && type.payload() < kPrimitives.size(); }

// How often aaload can be applied.
uint32_t referenceDepthOf(Type type) { return type.dimensions() - (hasPrimitiveElements(type) ? 1 : 0); }

std::string_view packageOf(std::string_view name) {
  size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

template <typename Members>
const MemberInfo* findMember(const Members& members, const MemberReference& wanted) {
  auto found = std::ranges::find_if(members, [&](const MemberInfo& member) {
    return member.name == wanted.name && member.descriptor == wanted.descriptor;
  });
  return found != members.end() ? &*found : nullptr;
}

}  // namespace

TypeSystem::TypeSystem(const Lineage& lineage, ClassSource& source)
    : lineage_(lineage), source_(source), constants_(file().pool.size()) {
  for (size_t index = 0; index < kPrimitives.size(); index++) names_.push_back({kPrimitives.substr(index, 1), {}});
  object_ = named("java/lang/Object");
  throwable_ = named("java/lang/Throwable");
  thisClass_ = named(file().name);
  names_[thisClass_.payload()].lineage = lineage;
}

Type TypeSystem::named(std::string_view name) {
  if (name.starts_with('[')) return ofDescriptor(name);
  auto [entry, isNew] = numbersOfNames_.try_emplace(name, names_.size());
  if (isNew) names_.push_back({name, {}});
  return {Kind::Named, entry->second};
}

Type TypeSystem::ofDescriptor(std::string_view descriptor) {
  switch (descriptor[0]) {
    case 'V': return Kind::Top;
    case 'F': return Kind::Float;
    case 'J': return Kind::Long;
    case 'D': return Kind::Double;
    case 'L': return named(descriptor.substr(1, descriptor.size() - 2));
    case '[': break;
    default: return Kind::Int;
  }
  size_t dimensions = descriptor.find_first_not_of('[');
  std::string_view element = descriptor.substr(dimensions);
  return (element[0] == 'L' ? ofDescriptor(element) : primitiveArray(basicTypeOf(element))).withDimensions(dimensions);
}

Type TypeSystem::ofClassConstant(uint16_t index) {
  if (!constants_[index]) constants_[index] = Signature{{}, named(file().pool.text(index))};
  return constants_[index]->result;
}

Type TypeSystem::primitiveArray(BasicType element) {
  return {Kind::Named, static_cast<uint32_t>(kPrimitives.find(static_cast<char>(element))), 1};
}

const Signature& TypeSystem::signatureOfConstant(uint16_t index) {
  if (!constants_[index]) {
    const ConstantPool& pool = file().pool;
    bool isCallSite = pool.tag(index) == ConstantTag::InvokeDynamic;
    constants_[index] = signatureOf(isCallSite ? pool.dynamic(index).descriptor : pool.member(index).descriptor);
  }
  return *constants_[index];
}

Signature TypeSystem::signatureOf(std::string_view descriptor) {
  if (descriptor[0] != '(') return {{}, ofDescriptor(descriptor)};
  size_t count = 0;
  std::string_view result = forEachParameter(descriptor, [&](std::string_view /*parameter*/) { count++; });
  Type* parameters = std::pmr::polymorphic_allocator<Type>(&arena_).allocate(count);
  Type* next = parameters;
  forEachParameter(descriptor, [&](std::string_view parameter) { std::construct_at(next++, ofDescriptor(parameter)); });
  return {{parameters, count}, ofDescriptor(result)};
}

bool TypeSystem::isProperlyAssignable(Type from, Type to) {
  if (to == Kind::Top) return true;
  if (to.kind() != Kind::Named || !from.isObject()) return false;
  if (from == Kind::Null || to == object_) return true;
  if (from.kind() == Kind::Named) return isNamedAssignable(from, to);
  return std::ranges::all_of(alternativesOf(from), [&](Type one) { return isAssignable(one, to); });
}

bool TypeSystem::isNamedAssignable(Type from, Type to) {
  if (hasPrimitiveElements(to) || referenceDepthOf(from) < to.dimensions()) return false;
  from = from.withDimensions(from.dimensions() - to.dimensions());
  to = to.withDimensions(0);
  if (from == to || to == object_) return true;

  const ClassFile* target = lineageOf(to).front().file;
  // `java` lets old code pass a flat array of primitives as any interface, which is as harmless as any other object.
  bool isOldHabit = referenceDepthOf(from) == 0 && file().majorVersion <= classVersionOfJava(6);
  if (from.dimensions() > 0 && isOldHabit) return (target->flags & kInterface) != 0;
  if (from.dimensions() > 0) return target->name == "java/lang/Cloneable" || target->name == "java/io/Serializable";
  if ((target->flags & kInterface) != 0) return true;
  return std::ranges::any_of(lineageOf(from), [&](Ancestor ancestor) { return ancestor.file == target; });
}

const Lineage& TypeSystem::lineageOf(Type type) {
  Name& name = names_[type.payload()];
  if (name.lineage.empty()) name.lineage = source_.load(name.text);
  if (!name.lineage.empty()) return name.lineage;
  throw Rejection{Rejection::Kind::MissingClass, "needs the class " + dottedName(name.text)};
}

std::vector<Type> TypeSystem::alternativesOf(Type type) const {
  if (type.kind() != Kind::OneOf) return {type};
  std::vector<Type> members = *sets_[type.payload()];
  for (Type& member : members) member = member.withDimensions(member.dimensions() + type.dimensions());
  return members;
}

Type TypeSystem::join(Type left, Type right, Budget& budget) {
  if (left == right) return left;
  if (!left.isObject() || !right.isObject()) return Kind::Top;
  if (left == Kind::Null) return right;
  if (right == Kind::Null) return left;

  uint32_t shared = std::min(referenceDepthOf(left), referenceDepthOf(right));
  std::vector<Type> members = alternativesOf(left.withDimensions(left.dimensions() - shared));
  std::ranges::copy(alternativesOf(right.withDimensions(right.dimensions() - shared)), std::back_inserter(members));
  budget.spend(8 * members.size());
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  if (std::ranges::binary_search(members, object_)) return object_.withDimensions(shared);
  auto [entry, isNew] = numbersOfSets_.try_emplace(std::move(members), sets_.size());
  if (isNew) sets_.push_back(&entry->first);
  return {Kind::OneOf, entry->second, shared};
}

std::optional<Type> TypeSystem::referenceComponentOf(Type array) {
  if (array == Kind::Null) return array;
  if (referenceDepthOf(array) == 0) return std::nullopt;
  return array.withDimensions(array.dimensions() - 1);
}

bool TypeSystem::isProtectedElsewhere(const MemberReference& member, bool isField) const {
  std::string_view className = file().pool.text(member.classIndex);
  auto isNamed = [&](Ancestor ancestor) { return ancestor.file->name == className; };
  for (auto holder = std::find_if(lineage_.begin() + 1, lineage_.end(), isNamed); holder != lineage_.end(); ++holder) {
    const ClassFile& declaring = *holder->file;
    const MemberInfo* found = isField ? findMember(declaring.fields, member) : findMember(declaring.methods, member);
    if (found == nullptr) continue;
    bool sharesPackage = holder->loader == lineage_[0].loader && packageOf(declaring.name) == packageOf(file().name);
    return (found->flags & kProtected) != 0 && !sharesPackage;
  }
  return false;
}

// Any object is assignable to an interface, which must not open Object's protected methods to it.
bool TypeSystem::isInstanceOfThisClass(Type type) { return type != object_ && isAssignable(type, thisClass_); }

std::string TypeSystem::describe(Type type) const {
  switch (type.kind()) {
    case Kind::Top: return "no usable value";
    case Kind::Int: return "an int";
    case Kind::Float: return "a float";
    case Kind::Long: return "a long";
    case Kind::Double: return "a double";
    case Kind::SecondHalf: return "half of a long or a double";
    case Kind::ReturnAddress: return "a return address";
    case Kind::UninitializedThis: return "the uninitialised `this`";
    case Kind::Uninitialized: return fmt::format("the uninitialised object from bci {}", type.payload());
    case Kind::Null: return "null";
    case Kind::Named: {
      std::string_view name = names_[type.payload()].text;
      std::string element = hasPrimitiveElements(type) ? std::string(name) : fmt::format("L{};", name);
      return sourceTypeName(std::string(type.dimensions(), '[') + element);
    }
    case Kind::OneOf: break;
  }
  std::string text;
  for (Type one : alternativesOf(type)) text += (text.empty() ? "" : " or ") + describe(one);
  return text;
}

}  // namespace ferry::vm::verifier
