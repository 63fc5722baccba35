#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {

void Translator::emit(const Token& at, std::string_view text) {
  charge(text.size() + at.file->path.size());
  functions_text_.append(line_directive(at)).append(text).append("\n");
}

void Translator::block() {
  in().expect("{");
  functions_text_ += "{\n";
  context_.blocks.emplace_back();
  while (!in().accept("}")) statement();
  context_.blocks.pop_back();
  functions_text_ += "}\n";
}

/// The body of an `if` or a loop, always in braces, since one statement can become several.
void Translator::branch() {
  if (in().peek() == "{") return statement();
  functions_text_ += "{\n";
  context_.blocks.emplace_back();
  statement();
  context_.blocks.pop_back();
  functions_text_ += "}\n";
}

std::string Translator::condition() {
  const Token& at = in().peek();
  if (at_declaration()) refuse(at, "a condition cannot declare a variable in a kernel; declare it on the line before");
  return truth(at, expression()).text;
}

void Translator::statement() {
  const Nesting nesting(*this);
  const Token& at = in().peek();
  if (at == "{") return block();
  if (in().accept("if")) return if_statement();
  if (in().accept("for")) return for_statement();
  if (in().accept("switch")) return switch_statement();
  if (in().accept("while")) {
    in().expect("(");
    emit(at, fmt::format("while ({})", condition()));
    in().expect(")");
    branch();
  } else if (in().accept("do")) {
    emit(at, "do");
    branch();
    in().expect("while");
    in().expect("(");
    const Token& test = in().peek();
    emit(test, fmt::format("while ({});", condition()));
    in().expect(")");
    in().expect(";");
  } else if (in().accept("case")) {
    emit(at, fmt::format("case int({}):", binary(1).text));
    in().expect(":");
  } else if (in().accept("default")) {
    emit(at, "default:");
    in().expect(":");
  } else if (in().accept("static_assert")) {
    in().skip();
  } else {
    if (!jump_statement()) simple_statement();
    in().expect(";");
  }
}

bool Translator::jump_statement() {
  const Token& at = in().peek();
  if (!is_one_of(at.text, "break continue return")) return false;
  in().next();
  const Type& result = *context_.function->result;
  if (at != "return" || in().peek() == ";") {
    emit(at, fmt::format("{};", at.text));
  } else if (result.is(Kind::nothing)) {
    emit(at, fmt::format("{}; return;", expression().text));
  } else {
    emit(at, fmt::format("return {};", initialiser(result).text));
  }
  return true;
}

/// A declaration, an expression or nothing, up to its semicolon.
void Translator::simple_statement() {
  if (at_declaration()) return local_declaration();
  if (in().peek() == ";") return emit(in().peek(), ";");
  do {
    const Token& at = in().peek();
    emit(at, expression().text + ";");
  } while (in().accept(","));
}

void Translator::if_statement() {
  in().accept("constexpr");
  in().expect("(");
  functions_text_ += "{\n";
  context_.blocks.emplace_back();
  Cursor ahead = in();
  ahead.skip_to("; )");
  charge(ahead.position() - in().position());
  if (ahead.peek() == ";") {
    simple_statement();
    in().expect(";");
  }
  const Token& at = in().peek();
  emit(at, fmt::format("if ({})", condition()));
  in().expect(")");
  branch();
  if (in().accept("else")) {
    functions_text_ += "else\n";
    branch();
  }
  context_.blocks.pop_back();
  functions_text_ += "}\n";
}

/// The value and the labels all become `int`, since GLSL wants one type for both.
void Translator::switch_statement() {
  in().expect("(");
  const Token& at = in().peek();
  const Value value = expression();
  if (value.type->is(Kind::scalar) && value.type->schema->size() > 4) {
    refuse(at, "the GPU switches on 32 bits only; write 'if' instead");
  }
  emit(at, fmt::format("switch (int({}))", value.text));
  in().expect(")");
  block();
}

void Translator::for_statement() {
  const Token& at = in().peek();
  in().expect("(");
  functions_text_ += "{\n";
  context_.blocks.emplace_back();
  Cursor ahead = in();
  ahead.skip_to(": ; = )");
  if (ahead.peek() == ":") {
    const Written written = written_type();
    const Token& name = in().word();
    in().expect(":");
    range_for(at, written, name);
  } else {
    simple_statement();
    in().expect(";");
    const std::string test = in().peek() == ";" ? "" : condition();
    in().expect(";");
    Values steps;
    while (!in().accept(")")) {
      if (!steps.empty()) in().expect(",");
      steps.push_back(expression());
    }
    emit(at, fmt::format("for (; {}; {})", test, comma_list(steps)));
    branch();
  }
  context_.blocks.pop_back();
  functions_text_ += "}\n";
}

void Translator::range_for(const Token& at, const Written& written, const Token& name) {
  Value range = expression();
  in().expect(")");
  if (!range.type->is_known() || range.type->is(Kind::library)) {
    const std::string walk = fresh_name("walk", 'v');
    const Value item = add_variable(name.text, *written.type, !written.is_const);
    emit(at, fmt::format("for (ThrongWalk {0} = {1}; throng_next({0});) {{ {2} {3}; throng_current({0}, {3});", walk,
                         range.text, item.type->glsl, item.text));
  } else if (range.type->is(Kind::array)) {
    if (!range.is_constant) {
      bind_reference(name, {.type = range.type, .is_const = !range.is_writable, .is_reference = true}, range);
      range = *find_variable(name.text);
    }
    const std::string index = fresh_name("index", 'v');
    emit(at, fmt::format("for (int {0} = 0; {0} < {1}; ++{0}) {{", index, range.type->count()));
    range.text += fmt::format("[{}]", index);
    range.type = range.type->element;
    range.is_constant = false;
    if (!range.place.empty()) range.place.emplace_back();
    bind_reference(name, written, range);
  } else {
    refuse(at, fmt::format("a kernel loops over arrays and neighbours, not over {}; write an index", range.type->name));
  }
  branch();
  functions_text_ += "}\n";
}

}  // namespace throng::detail::kernel
