#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/core/function_ref.hpp"

#include "kernel/language/text/outline.hpp"
#include "kernel/language/text/survey.hpp"
#include "kernel/language/translate.hpp"
#include "kernel/language/value.hpp"

namespace throng::detail::kernel {

/// Reads C++ and writes GLSL in one pass, tracking types as far as they are known. Whatever the code names is
/// translated when it is first met. Each group of functions below has a source file of its own.
class Translator {
 public:
  /// Without `names` it can only survey: every outside name has an unknown type.
  Translator(std::span<const SourceFile> files, const Module* names, GlslTypes& glsl);

  Translation translate(std::string_view kernel);
  Survey survey();

 private:
  using Kind = Type::Kind;
  using Values = std::vector<Value>;

  /// A type with what stands around it.
  struct Written {
    const Type* type = nullptr;
    bool is_const = false;
    bool is_reference = false;
    bool is_param = false;

    [[nodiscard]] bool is_inout() const { return (is_reference && !is_const) || type->is_inout; }
  };
  struct Parameter {
    Written written;
    std::string_view name;
  };
  struct Function {
    const Declaration* declaration = nullptr;
    std::string glsl;
    const Type* result = nullptr;
    std::vector<Parameter> parameters;
    std::size_t body = 0;
    bool is_reached = false;
    std::map<std::size_t, Token> callees;  ///< By the position of their names, with a call of each.
  };
  /// What changes when the translator turns to another declaration.
  struct Context {
    Cursor cursor;
    std::string_view scope;
    std::vector<std::map<std::string_view, Value>> blocks;
    Function* function = nullptr;
  };
  /// Counts one level of recursion while it lives.
  class Nesting {
   public:
    explicit Nesting(Translator& translator);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    int& depth_;
  };

  // translator.cpp
  Cursor& in() noexcept { return context_.cursor; }
  void with_places(FunctionRef<void()> work);
  void visit(const Declaration& declaration, std::size_t position, FunctionRef<void()> work);
  void charge(std::size_t work);
  void charge(const Value& value);
  std::string fresh_name(std::string_view name, char sort);
  const Captured* outside(const Token& at, const std::string& spelling, bool is_constant);
  void need(std::string_view piece);
  std::string preamble();

  // refusals.cpp
  void check_name(const Name& name) const;
  static void check_aliases(const Name& name, const Function& callee, const Values& values, std::size_t changed);
  void check_method(const Type& type, const Token& name);
  [[noreturn]] void refuse_operand();

  // type_names.cpp
  bool at_declaration();
  Written written_type();
  const Type* known_type(const Name& name);
  const Type& named_type(const Name& name);
  const Type& template_type(const Name& name);
  const Type& library_template(const Name& name);
  const Type& outside_type(const Token& at, const std::string& spelling, std::string_view name);
  const Type& array_of(const Token& at, const Type& element, const Value& count, bool is_std_array);
  const Type& array_suffixes(const Type& element);

  // declarations.cpp
  const Type& declared_type(const Declaration& declaration);
  const Type& struct_type(const Declaration& declaration);
  void struct_members(std::vector<Type::Member>& members);
  Value declared_constant(const Declaration& declaration);
  Value outside_constant(const Token& at, const std::string& spelling);
  Value define_constant(const Token& at, std::string_view name, const Value& value);

  // functions.cpp
  Function& function(const Declaration& declaration);
  Parameter parameter();
  void reach(Function& function);
  void define_reached();
  void define(Function& function);
  void check_recursion();

  // statements.cpp
  void emit(const Token& at, std::string_view text);
  void statement();
  void block();
  void branch();
  bool jump_statement();
  void if_statement();
  void switch_statement();
  void for_statement();
  void range_for(const Token& at, const Written& written, const Token& name);
  void simple_statement();
  std::string condition();

  // variables.cpp
  void local_declaration();
  Value declarator_value(const Token& name, const Type& element);
  void bind_reference(const Token& name, const Written& written, Value target);
  Value add_variable(std::string_view name, const Type& type, bool is_writable);
  [[nodiscard]] const Value* find_variable(std::string_view name) const;

  // expressions.cpp
  Value expression();
  Value conditional(const Value& test);
  Value binary(int tightest);
  Value unary();
  Value postfix(Value value);
  Value field(Value object, const Token& name);
  Value element(Value array);
  Value member_pointer();

  // primaries.cpp
  Value primary();
  Value number();
  Value named_value();
  Value cast(const Token& at, const Type& type, Value value);
  std::optional<Value> library_constant(const Name& name);

  // operators.cpp
  Value operate(const Token& at, std::string_view symbol, Value left, Value right);
  Value quaternion_operation(const Token& at, std::string_view symbol, const Values& operands);
  Value remainder(const Token& at, const Type& type, const Values& operands);
  Value prefix_operation(const Token& at, Value operand);
  Value assign(const Token& at, std::string_view symbol, const Value& target, Value value);
  Value modified(const Token& at, const Value& target, std::string text);
  const Type& arithmetic_type(const Token& at, const Type& left, const Type& right);

  // conversions.cpp
  Value convert(const Token& at, Value value, const Type& type);
  Value as_entity(Value value);
  Value truth(const Token& at, Value value);

  // initialisers.cpp
  Value initialiser(const Type& type);
  Value braces(const Type& type);
  void items(FunctionRef<void()> item);
  Value struct_braces(const Token& at, const Type& type);
  Value array_braces(const Token& at, const Type& type);
  Value construct_math(const Token& at, const Type& type, const Values& arguments, Order order);
  Value default_value(const Token& at, const Type& type);
  Value default_member(const Token& at, const Type& type, const Type::Member& member);

  // calls.cpp
  Values arguments(std::span<Function* const> candidates = {});
  std::vector<Function*> candidates_for(const Name& name, const Outline::Overloads& overloads);
  Value call(const Name& name);
  Value call_function(const Name& name, std::span<Function* const> candidates, Values values);
  Value call_method(Value object, const Token& name);

  // built_ins.cpp
  [[nodiscard]] static bool is_built_in_function(const Name& name);
  Value call_built_in(const Name& name, const Values& values);
  Value call_quaternion_function(const Name& name, const Values& values);

  // commands.cpp
  Value command(const Value& commands, const Token& verb);
  void command_argument(const Type* type, Values& components);
  void list_defaults(const Token& at, const Type& type, Values& components);
  void note_component(const Token& at, const Type& type);

  Outline outline_;
  const Module* names_;
  TypeTable types_;
  Context context_;
  int depth_ = 0;
  std::size_t work_ = 0;
  std::size_t name_count_ = 0;

  std::map<std::string, Captured> captured_;  ///< These three are by scope and spelling.
  std::map<std::string, const Type*> outside_types_;
  std::map<std::string, Value> outside_constants_;
  std::map<std::size_t, const Type*> declared_types_;  ///< These three are by the position of the name.
  std::map<std::size_t, Value> constants_;
  std::map<std::size_t, Function> functions_;
  std::map<std::string, std::string> function_names_;
  std::vector<Function*> reached_;

  Survey survey_;
  std::map<const Type*, std::size_t> surveyed_types_;  ///< Where each outside type is among the survey's names.
  std::set<std::string_view> pieces_;
  std::map<std::string, const ecs::ComponentType*> components_;
  bool may_put_any_component_ = false;
  std::string prototypes_text_;
  std::string constants_text_;
  std::string functions_text_;
};

/// A `#line` directive, and its line end.
[[nodiscard]] std::string line_directive(const Token& at);

/// Whether GLSL takes this literal or constructor as a constant expression.
[[nodiscard]] bool is_constant_text(std::string_view text);

}  // namespace throng::detail::kernel
