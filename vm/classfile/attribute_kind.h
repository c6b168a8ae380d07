// The attributes that the format checks know (JVMS 4.7), each declared once. An attribute in another place, or in an
// older file, is as meaningless as one with an unknown name, and is skipped.
#pragma once

#include <cstdint>
#include <string_view>

namespace ferry::vm {

enum AttributePlace : uint8_t {
  kOnClass = 1 << 0,
  kOnField = 1 << 1,
  kOnMethod = 1 << 2,
  kOnCode = 1 << 3,
  kOnComponent = 1 << 4,  // Of a record.
  kOnMember = kOnField | kOnMethod,
  kOnDeclaration = kOnClass | kOnMember | kOnComponent,
};

// Name, first Java release, places, whether it may be repeated.
#define FERRY_ATTRIBUTES(X)                                    \
  X(Code, 1, kOnMethod, false)                                 \
  X(LineNumberTable, 1, kOnCode, true)                         \
  X(LocalVariableTable, 1, kOnCode, true)                      \
  X(LocalVariableTypeTable, 5, kOnCode, true)                  \
  X(StackMapTable, 6, kOnCode, false)                          \
  X(ConstantValue, 1, kOnField, false)                         \
  X(Exceptions, 1, kOnMethod, true)                            \
  X(MethodParameters, 1, kOnMethod, false)                     \
  X(Signature, 5, kOnDeclaration, false)                       \
  X(Synthetic, 1, kOnClass | kOnMember, true)                  \
  X(Deprecated, 1, kOnClass | kOnMember, true)                 \
  X(SourceFile, 1, kOnClass, false)                            \
  X(SourceDebugExtension, 1, kOnClass, false)                  \
  X(InnerClasses, 1, kOnClass, false)                          \
  X(EnclosingMethod, 5, kOnClass, false)                       \
  X(BootstrapMethods, 7, kOnClass, false)                      \
  X(NestHost, 11, kOnClass, false)                             \
  X(NestMembers, 11, kOnClass, false)                          \
  X(Record, 16, kOnClass, false)                               \
  X(PermittedSubclasses, 17, kOnClass, false)                  \
  X(AnnotationDefault, 5, kOnMethod, false)                    \
  X(RuntimeVisibleAnnotations, 5, kOnDeclaration, false)       \
  X(RuntimeInvisibleAnnotations, 5, kOnDeclaration, false)     \
  X(RuntimeVisibleParameterAnnotations, 5, kOnMethod, false)   \
  X(RuntimeInvisibleParameterAnnotations, 5, kOnMethod, false) \
  X(RuntimeVisibleTypeAnnotations, 5, kOnDeclaration, false)   \
  X(RuntimeInvisibleTypeAnnotations, 5, kOnDeclaration, false)

enum class AttributeKind : uint8_t {
#define FERRY_ATTRIBUTE(name, ...) name,
  FERRY_ATTRIBUTES(FERRY_ATTRIBUTE)
#undef FERRY_ATTRIBUTE
};

struct AttributeRule {
  AttributeKind kind;
  std::string_view name;
  int firstRelease;
  uint8_t places;
  bool repeatable;
};

inline constexpr AttributeRule kAttributeRules[] = {
#define FERRY_ATTRIBUTE(name, ...) {AttributeKind::name, #name, __VA_ARGS__},
    FERRY_ATTRIBUTES(FERRY_ATTRIBUTE)
#undef FERRY_ATTRIBUTE
};

// Null for an unknown name.
constexpr const AttributeRule* findAttributeRule(std::string_view name) {
  for (const AttributeRule& rule : kAttributeRules) {
    if (rule.name == name) return &rule;
  }
  return nullptr;
}

}  // namespace ferry::vm
