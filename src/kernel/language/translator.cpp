#include "kernel/language/translator.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"

namespace throng::detail::kernel {
namespace {

constexpr int deepest_nesting = 256;
/// Roughly in bytes copied. It bounds the time and memory that any text can take.
constexpr std::size_t most_work = std::size_t{1} << 28;

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
    result.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return result.append(text);
}

}  // namespace

Translator::Nesting::Nesting(Translator& translator) : depth_(translator.depth_) {
  if (depth_ == deepest_nesting) {
    refuse(translator.in().peek(), "this is nested too deeply, or is defined in terms of itself");
  }
  translator.charge(64);
  ++depth_;
}

Translator::Translator(std::span<const SourceFile> files, const Module* names, GlslTypes& glsl)
    : outline_(files), names_(names), types_(glsl), context_{Cursor(outline_.tokens())} {}

Translation Translator::translate(std::string_view kernel) {
  const auto found = outline_.declarations().find(kernel);
  std::vector<const Declaration*> definitions;
  for (const Declaration& declaration :
       found != outline_.declarations().end() ? std::span(found->second) : std::span<const Declaration>()) {
    if (declaration.kind == Declaration::Kind::function) definitions.push_back(&declaration);
  }
  if (definitions.size() != 1) {
    refuse({.file = outline_.tokens().back().file},
           fmt::format("there must be one THRONG_KERNEL function called '{}', not {}", kernel, definitions.size()));
  }

  Translation result;
  with_places([&] {
    types_.built_in("Entity");
    Function& entry = function(*definitions.front());
    reach(entry);
    define_reached();
    result.entry = entry.glsl;
    for (const auto& [written, name] : entry.parameters) {
      std::string spelling = written.is_param ? fmt::format("Param<{}>", written.type->name) : written.type->name;
      if (written.is_reference && !written.is_const) spelling += '&';
      result.parameters.push_back({std::string(name), written.type->glsl, written.is_inout(), std::move(spelling)});
    }
    result.preamble = preamble();
  });
  result.body = prototypes_text_ + constants_text_ + functions_text_;
  for (const Type* type : may_put_any_component_ ? types_.components() : std::vector<const Type*>()) {
    if (!type->is(Kind::scalar)) components_[type->glsl] = type->component;
  }
  for (const auto& [name, type] : components_) result.components.push_back({type, name});
  return result;
}

Survey Translator::survey() {
  with_places([&] {
    for (const auto& [name, overloads] : outline_.declarations()) {
      const auto count = std::ranges::count(overloads, Declaration::Kind::function, &Declaration::kind);
      for (const Declaration& declaration : overloads) {
        if (declaration.kind != Declaration::Kind::function) continue;
        Function& found = function(declaration);
        reach(found);
        const Token& token = outline_.tokens()[declaration.name_position];
        if (count > 1 || !found.result->is(Kind::nothing) || token.file != outline_.tokens().back().file) continue;
        std::uint64_t params = 0;
        for (std::size_t i = 0; i < found.parameters.size(); ++i) {
          params |= std::uint64_t{found.parameters[i].written.is_param} << i;
        }
        survey_.kernels.push_back({declaration.scope, token, params});
      }
    }
    define_reached();
  });
  return std::move(survey_);
}

/// Schemas refuse things too, but know no line.
void Translator::with_places(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::compile_failed) throw;
    refuse(in().peek(), error.what());
  }
}

/// An error leaves the context where it arose.
void Translator::visit(const Declaration& declaration, std::size_t position, FunctionRef<void()> work) {
  const Nesting nesting(*this);
  Context before = std::exchange(context_, {Cursor(outline_.tokens(), position), declaration.scope});
  work();
  context_ = std::move(before);
}

void Translator::charge(std::size_t work) {
  work_ += work;
  if (work_ > most_work) refuse(in().peek(), "this kernel is too large to translate; split it");
}

void Translator::charge(const Value& value) {
  std::size_t steps = value.place.size();
  for (const std::set<Place>* places : {&value.effects.reads, &value.effects.writes}) {
    for (const Place& place : *places) steps += place.size();
  }
  charge(value.text.size() + steps * 256);
}

/// No two things share a name in GLSL, so neither its scopes nor its own names need minding.
std::string Translator::fresh_name(std::string_view name, char sort) {
  return glsl_name(name, fmt::format("{}{}", sort, ++name_count_));
}

const Captured* Translator::outside(const Token& at, const std::string& spelling, bool is_constant) {
  const auto [entry, is_new] = captured_.try_emplace(fmt::format("{} {}", context_.scope, spelling));
  if (names_ == nullptr) {
    if (is_new) survey_.names.push_back({std::string(context_.scope), spelling, is_constant, at});
    return nullptr;
  }
  if (is_new) {
    charge(names_->names.size());
    const auto found = std::ranges::find_if(names_->names, [&](const OutsideName& name) {
      return name.scope == context_.scope && name.spelling == spelling;
    });
    if (found == names_->names.end()) {
      refuse(at, fmt::format("'{}' is not declared in a kernel header, and no kernel used it when the program was "
                             "built; check its spelling, or build the program again",
                             spelling));
    }
    entry->second = found->capture();
  }
  return &entry->second;
}

void Translator::need(std::string_view piece) {
  if (!pieces_.insert(piece).second) return;
  if (piece == "quat") types_.built_in("quat");
  if (piece == "truth") {
    types_.built_in("Row");
    need("handle_truth");
  }
  if (piece == "slerp") {
    need("quat");
    need("acos");
  }
}

std::string Translator::preamble() {
  constexpr std::string_view mark = "\n//: ";
  constexpr std::string_view prelude =
#include "prelude.glsl.inc"
      ;
  std::string text = "struct ThrongField_uint { uint offset; };\nstruct ThrongField_int { uint offset; };\n";
  for (std::size_t at = prelude.find(mark); at != std::string_view::npos; at = prelude.find(mark, at + 1)) {
    std::string_view piece = prelude.substr(at + mark.size());
    if (!pieces_.contains(take_word(piece))) continue;
    const std::string_view code = piece.substr(piece.find('\n'), piece.find("\n\n") - piece.find('\n'));
    for (std::string_view type = take_word(piece); !type.empty(); type = take_word(piece)) {
      text += replace_all(code, "GEN", type);
    }
  }
  return text + "\n" + types_.tags_text();
}

std::string line_directive(const Token& at) {
  std::string path(at.file->path);
  std::ranges::replace_if(
      path, [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '; }, '/');
  return fmt::format("#line {} \"{}\"\n", at.line, path);
}

bool is_constant_text(std::string_view text) {
  return std::ranges::none_of(std::initializer_list<std::string_view>{"throng_", "BitsToFloat", "packDouble"},
                              [&](std::string_view call) { return text.find(call) != std::string_view::npos; });
}

std::string template_glsl_name(std::string_view name, std::span<const std::string_view> arguments) {
  std::string text(name);
  for (const std::string_view argument : arguments) text.append("_").append(argument);
  return glsl_name(text);
}

Translation translate(std::span<const SourceFile> files, const Module& names, std::string_view kernel,
                      GlslTypes& types) {
  return Translator(files, &names, types).translate(kernel);
}

Survey survey(std::span<const SourceFile> files) {
  GlslTypes types;
  return Translator(files, nullptr, types).survey();
}

}  // namespace throng::detail::kernel
