#include "core/schema/glsl_types.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "core/schema/glsl_packing.hpp"
#include "core/schema/layout_stamp.hpp"

namespace throng::detail {
namespace {

using Kind = Schema::Kind;

/// An enum is its integer type in GLSL.
std::string spelling(const Schema& type) {
  switch (type.kind()) {
    case Kind::enumeration:
      return Schema::scalar(glsl_scalar(type.scalar_type())).name();
    case Kind::handle:
    case Kind::structure:
      return glsl_type_name(type.name());
    case Kind::array: {
      std::string name = spelling(type.element());
      return name.insert(std::min(name.find('['), name.size()), fmt::format("[{}]", type.count()));
    }
    default:
      return type.name();
  }
}

/// Calls `visit(name, type)` for the members and for the words of padding that put them at C++'s offsets. The tail is
/// padded too, because scalar layout does not round a struct's size up to its alignment.
template <class Visit>
void for_each_glsl_member(const Schema& structure, Visit&& visit) {
  std::uint32_t end = 0;
  const auto pad_to = [&](std::uint32_t offset) {
    for (; end < offset; end += 4) visit(fmt::format("throng_pad{}", end), Schema::scalar(Scalar::uint32));
  };
  for (const Schema::Member& member : glsl_members(structure)) {
    pad_to(member.offset);
    visit(member.name, member.type);
    end += member.type.size();
  }
  pad_to(structure.size());
}

std::string enumerator_literal(Scalar type, std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  const std::string name = Schema::scalar(type).name();
  if (type == Scalar::int64 || type == Scalar::uint64) return fmt::format("{}({}ul)", name, bits);
  return fmt::format("{}({}u)", name, static_cast<std::uint32_t>(bits));
}

/// GLSL has no loop in an expression, so a large array's zero is a function.
std::string zero_function(const Schema& array) { return fmt::format("throng_zero{}", GlslTypes::word(array)); }

std::string declared_name(const Schema& type) {
  if (type.kind() == Kind::array) return zero_function(type);
  return type.kind() == Kind::quaternion ? type.name() : glsl_type_name(type.name());
}

}  // namespace

std::string guarded_glsl(std::string_view name, std::string_view definition) {
  std::uint32_t hash = 2166136261u;  // FNV-1a, which is the same in every build.
  for (const char c : definition) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619u;
  return fmt::format(
      "#ifndef THRONG_DEFINES{0}\n#define THRONG_DEFINES{0} {1}\n{2}#elif THRONG_DEFINES{0} != {1}\n"
      "#error \"{0} was generated from two different types; rename one, or generate all the files again\"\n#endif\n",
      name, hash >> 1, definition);
}

std::string GlslTypes::declare(const Schema& type) {
  if (!has_glsl_layout(type)) {
    fail(ErrorCode::invalid_argument,
         "GLSL has no type like {}, since it holds 8- and 16-bit values only in structs of whole 32-bit words; {}",
         type.name(),
         type.kind() == Kind::structure ? "declare it alignas(4)" : "put it in a struct that is alignas(4)");
  }
  needs_int64_ |= type.scalar_type() == Scalar::int64 || type.scalar_type() == Scalar::uint64;
  if (type.kind() == Kind::scalar || type.kind() == Kind::vector || type.kind() == Kind::matrix) return type.name();

  if (type.kind() == Kind::array) declare(type.element());
  define_once(type);
  return spelling(type);
}

void GlslTypes::define_once(const Schema& type) {
  const std::string name = declared_name(type);
  const auto [known, is_new] = declared_.try_emplace(name, type);
  if (is_new) {
    const std::string body = definition(type, name);
    text_ += guarded_glsl(name, body);
  } else if (const std::string difference = known->second.difference(type);
             !difference.empty() && type.kind() != Kind::array) {
    fail(ErrorCode::invalid_argument, "two types are called {} in one shader ({}); rename one", name, difference);
  }
}

std::string GlslTypes::members(const Schema& structure) {
  std::string text;
  std::set<std::string> names;
  for_each_glsl_member(structure, [&](const std::string& name, const Schema& type) {
    if (!names.insert(name).second) {
      fail(ErrorCode::invalid_argument, "two fields of {} are both '{}' in GLSL; rename one", structure.name(), name);
    }
    text += fmt::format("  {} {};\n", declare(type), name);
  });
  return text;
}

std::string GlslTypes::definition(const Schema& type, const std::string& name) {
  if (type.kind() == Kind::array) {
    return fmt::format("{0} {1}() {{ {0} a; for (int i = 0; i < {2}; ++i) a[i] = {3}; return a; }}\n", spelling(type),
                       name, type.count(), zero(type.element()));
  }
  if (type.kind() == Kind::enumeration) {
    std::string text;
    for (const Schema::Enumerator& item : type.enumerators()) {
      const std::string constant = glsl_name(type.name(), item.name);
      if (!constants_.insert(constant).second) {
        fail(ErrorCode::invalid_argument, "{}::{} and another enum value are both {} in GLSL; rename one", type.name(),
             item.name, constant);
      }
      text += fmt::format("const {} {} = {};\n", spelling(type), constant,
                          enumerator_literal(glsl_scalar(type.scalar_type()), item.value));
    }
    return text;
  }
  std::string text = fmt::format("struct {} {{\n{}}};\n", name, members(type));
  const std::vector<Schema::Member> declared = glsl_members(type);
  for (const Schema::Member& member : type.members()) {
    if (!is_packed(member)) continue;
    const auto words = std::prev(std::ranges::upper_bound(declared, member.offset, {}, &Schema::Member::offset));
    for (const PackedField& field : packed_fields(member)) text += packed_functions(type, *words, field);
  }
  return text;
}

std::string GlslTypes::packed_functions(const Schema& structure, const Schema::Member& words,
                                        const PackedField& field) {
  const std::string get = glsl_name(structure.name(), "get_" + field.path);
  if (!functions_.insert(get).second) {
    fail(ErrorCode::invalid_argument, "two fields would both have the function {} in GLSL; rename one", get);
  }
  if (field.type.kind() == Kind::enumeration) define_once(field.type);
  std::string indices;
  std::string bad = "false";
  std::string at = fmt::format("{}u", field.offset - words.offset);
  for (std::size_t i = 0; i < field.dimensions.size(); ++i) {
    indices += fmt::format(", uint i{}", i);
    bad += fmt::format(" || i{} >= {}u", i, field.dimensions[i].count);
    at += fmt::format(" + i{} * {}u", i, field.dimensions[i].stride);
  }
  const std::string array = "whole." + words.name;
  return fmt::format(
      "{type} {get}({owner} whole{indices}) {{ if ({bad}) return {type}(0); return {load}; }}\n"
      "void {set}(inout {owner} whole{indices}, {type} value) {{ if ({bad}) return; {store}}}\n",
      fmt::arg("type", field.value_type().name()), fmt::arg("get", get),
      fmt::arg("set", glsl_name(structure.name(), "set_" + field.path)), fmt::arg("owner", spelling(structure)),
      fmt::arg("indices", indices), fmt::arg("bad", bad), fmt::arg("load", field.load(array, at)),
      fmt::arg("store", field.store(array, at, false)));
}

std::string GlslTypes::text() const {
  return (needs_int64_ ? "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n" : "") + text_;
}

std::string GlslTypes::word(const Schema& type) {
  return type.kind() == Kind::array ? fmt::format("{}x{}", type.count(), word(type.element())) : spelling(type);
}

std::string GlslTypes::zero(const Schema& type) {
  if (type.kind() == Kind::array) return zero_function(type) + "()";
  if (type.members().empty()) return spelling(type) + "(0)";
  std::string arguments;
  for_each_glsl_member(type, [&](const std::string& /*name*/, const Schema& member) {
    arguments += (arguments.empty() ? "" : ", ") + zero(member);
  });
  return fmt::format("{}({})", spelling(type), arguments);
}

std::string glsl_layout_version() {
  return fmt::format(
      "#if defined(THRONG_LAYOUT_VERSION) && THRONG_LAYOUT_VERSION != {0}\n"
      "#error \"these accessors were generated by different versions of Throng; generate them all again\"\n"
      "#endif\n#define THRONG_LAYOUT_VERSION {0}\n",
      layout_version);
}

std::string without_includes(std::string_view files) {
  std::string text;
  while (!files.empty()) {
    const std::string_view line = files.substr(0, std::min(files.find('\n'), files.size() - 1) + 1);
    if (!line.starts_with("#include") && !line.starts_with("//")) text += line;
    files.remove_prefix(line.size());
  }
  return text;
}

}  // namespace throng::detail
