// What the graph's nodes are called in the source, and where they stand.
#pragma once

#include <map>

#include "jit/ir/graph.h"
#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

class SourceMap {
 public:
  SourceMap(const Graph& graph, const Method& root);

  void noteInstruction(const Method& method, uint32_t bci);
  void noteLocal(const Node* value, const Method& method, uint32_t slot, uint32_t bci);
  void noteConstantField(const Node* constant, Node* object, const vm::Field& field);

  // For a node of the JDK's code, the line of the program's own that has called it.
  SourceLine lineOf(const Node& node) const { return placeOf(node).line; }
  bool isInLibrary(const Node& node) const { return placeOf(node).isInLibrary; }
  SourceLine currentLine() const { return places_.rbegin()->second.line; }
  // Empty if it was never in a named local.
  std::string nameOf(const Node& node) const;
  // By position, the receiver first. Each is a name that a manifest accepts.
  const std::vector<std::string>& parameterNames() const { return parameterNames_; }
  // The object and the field from which the constant was read, if it was.
  std::optional<std::pair<Node*, const vm::Field*>> originOf(const Node& constant) const;

 private:
  struct Place {
    SourceLine line;
    bool isInLibrary = false;
  };

  const Place& placeOf(const Node& node) const { return std::prev(places_.upper_bound(node.id))->second; }

  const Graph& graph_;
  const Method& root_;
  std::vector<std::string> parameterNames_;
  std::map<uint32_t, Place> places_;  // By the id of the first node that was made there.
  std::map<const Node*, std::string> names_;
  std::map<const Node*, std::pair<Node*, const vm::Field*>> origins_;
};

// "Outer.Inner", without the package.
std::string simpleNameOf(const Class& type);
// Whether it has only ASCII letters, digits and the two marks that Java allows.
bool isPlainName(std::string_view name);

}  // namespace ferry::jit::rtl
