#include <clang/AST/StmtCXX.h>

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

/// The parts of any of C++'s loops. Each may be null.
struct LoopParts {
  const clang::Stmt* before_test = nullptr;
  const clang::Expr* test = nullptr;
  const clang::Stmt* variable = nullptr;
  const clang::Stmt* statement = nullptr;
  const clang::Expr* increment = nullptr;
  bool tests_last = false;
};

void translate_loop(Body& body, const LoopParts& loop) {
  body.out.nest(Op::loop, [&](Value label) {
    const auto test = [&] {
      const auto* literal = llvm::dyn_cast_or_null<clang::CXXBoolLiteralExpr>(loop.test);
      if (loop.test == nullptr || (literal != nullptr && literal->getValue())) return;
      translate(body, loop.before_test);
      body.out.emit(Op::test, Type::none, {label, evaluate(body, *loop.test)});
    };
    if (!loop.tests_last) test();
    translate(body, loop.variable);
    body.out.nest(Op::block, [&](Value turn) {
      const Replaced breaking(body.break_label, label);
      const Replaced continuing(body.continue_label, turn);
      translate(body, loop.statement);
    });
    translate(body, loop.increment);
    if (loop.tests_last) test();
  });
}

void translate_if(Body& body, const clang::IfStmt& statement) {
  translate(body, statement.getInit());
  translate(body, statement.getConditionVariableDeclStmt());
  if (statement.isConsteval())
    return translate(body, statement.isNegatedConsteval() ? statement.getThen() : statement.getElse());
  if (const auto chosen = statement.getNondiscardedCase(body.source.ast)) return translate(body, *chosen);
  body.out.branch(
      evaluate(body, *statement.getCond()), [&] { translate(body, statement.getThen()); },
      [&] { translate(body, statement.getElse()); });
}

/// A `switch`'s statements, cut before each run of labels.
struct SwitchSection {
  std::vector<const clang::SwitchCase*> labels;
  std::vector<const clang::Stmt*> statements;
};

std::vector<SwitchSection> sections_of(const clang::Stmt* whole) {
  std::vector<SwitchSection> sections(1);
  const auto* compound = llvm::dyn_cast<clang::CompoundStmt>(whole);
  for (const clang::Stmt* each : compound != nullptr
                                     ? std::vector<const clang::Stmt*>(compound->body_begin(), compound->body_end())
                                     : std::vector{whole}) {
    for (bool is_first = true;;) {
      if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(each)) each = attributed->getSubStmt();
      const auto* label = llvm::dyn_cast<clang::SwitchCase>(each);
      if (label == nullptr) break;
      if (std::exchange(is_first, false)) sections.emplace_back();
      sections.back().labels.push_back(label);
      each = label->getSubStmt();
    }
    sections.back().statements.push_back(each);
  }
  return sections;
}

/// The number of the section at which the `switch` starts.
Value chosen_section(Body& body, Value selector, const std::vector<SwitchSection>& sections) {
  ir::Emitter& out = body.out;
  const auto is_default = [](const clang::SwitchCase* label) { return llvm::isa<clang::DefaultStmt>(label); };
  const auto fallback = std::ranges::find_if(
      sections, [&](const SwitchSection& each) { return std::ranges::any_of(each.labels, is_default); });
  Value chosen = out.word(static_cast<std::uint32_t>(fallback - sections.begin()));
  const auto number = [&](const clang::Expr* label) {
    return out.constant(out.type_of(selector),
                        label->EvaluateKnownConstInt(body.source.ast).extOrTrunc(64).getZExtValue());
  };
  for (std::uint32_t i = 0; i < sections.size(); ++i) {
    for (const clang::SwitchCase* label : sections[i].labels) {
      const auto* one = llvm::dyn_cast<clang::CaseStmt>(label);
      if (one == nullptr) continue;
      Value matches =
          out.binary(one->getRHS() != nullptr ? Op::less_equal : Op::equal, number(one->getLHS()), selector);
      if (one->getRHS() != nullptr)
        matches = out.binary(Op::bit_and, matches, out.binary(Op::less_equal, selector, number(one->getRHS())));
      chosen = out.emit(Op::select, Type::u32, {matches, out.word(i), chosen});
    }
  }
  return chosen;
}

/// Each section runs if the switch started at it or before it, and has not been left.
void translate_switch(Body& body, const clang::SwitchStmt& statement) {
  translate(body, statement.getInit());
  translate(body, statement.getConditionVariableDeclStmt());
  const std::vector<SwitchSection> sections = sections_of(statement.getBody());
  const Value chosen = chosen_section(body, evaluate(body, *statement.getCond()), sections);
  // A later label may jump past a declaration.
  for (const SwitchSection& section : std::span(sections).first(sections.size() - 1)) {
    for (const clang::Stmt* each : section.statements) {
      if (llvm::isa<clang::DeclStmt>(each)) translate(body, each);
    }
  }
  body.out.nest(Op::block, [&](Value label) {
    const Replaced breaking(body.break_label, label);
    for (std::uint32_t i = 1; i < sections.size(); ++i) {
      const auto run = [&] {
        for (const clang::Stmt* each : sections[i].statements) {
          if (i + 1 == sections.size() || !llvm::isa<clang::DeclStmt>(each)) translate(body, each);
        }
      };
      // With a default, the last section is reached only by what starts at or before it.
      const bool has_default = std::ranges::any_of(sections, [](const SwitchSection& each) {
        return std::ranges::any_of(each.labels,
                                   [](const clang::SwitchCase* one) { return llvm::isa<clang::DefaultStmt>(one); });
      });
      const bool is_sure = has_default && i + 1 == sections.size();
      body.out.branch(
          is_sure ? body.out.constant(Type::boolean, 1) : body.out.binary(Op::less_equal, chosen, body.out.word(i)),
          run, [] {});
    }
  });
}

void translate_return(Body& body, const clang::ReturnStmt& statement) {
  const clang::VarDecl* named = statement.getNRVOCandidate();
  if (body.result == ir::no_value) {
    translate(body, statement.getRetValue());
  } else if (statement.getRetValue() != nullptr && (named == nullptr || !named->isNRVOVariable())) {
    initialise(body, body.result, *statement.getRetValue());
  }
  body.out.exit(body.return_label);
}

std::string advice_for_statement(const clang::Stmt& statement) {
  if (llvm::isa<clang::CXXTryStmt>(statement))
    return "a GPU has no exceptions; test for the failure instead of catching it";
  if (llvm::isa<clang::GotoStmt, clang::IndirectGotoStmt>(statement))
    return "a GPU has no goto; write a loop, or a function or lambda that returns early";
  if (llvm::isa<clang::SwitchCase>(statement))
    return "a GPU cannot jump into the middle of a statement; put this label directly in its switch";
  return fmt::format("a GPU cannot run this kind of statement ({})", statement.getStmtClassName());
}

}  // namespace

void translate(Body& body, const clang::Stmt* statement) {
  using clang::Stmt;
  using llvm::cast;
  if (statement == nullptr) return;
  if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) return void(evaluate(body, *expression));
  const Replaced here(body.out.position, position_of(body, *statement));
  switch (statement->getStmtClass()) {
    case Stmt::NullStmtClass:
    case Stmt::CompoundStmtClass:
    case Stmt::AttributedStmtClass:
    case Stmt::LabelStmtClass:
      for (const Stmt* inner : statement->children()) translate(body, inner);
      return;
    case Stmt::DeclStmtClass:
      for (const clang::Decl* each : cast<clang::DeclStmt>(statement)->decls()) {
        if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(each)) declare(body, *variable);
      }
      return;
    case Stmt::IfStmtClass:
      return translate_if(body, *cast<clang::IfStmt>(statement));
    case Stmt::SwitchStmtClass:
      return translate_switch(body, *cast<clang::SwitchStmt>(statement));
    case Stmt::WhileStmtClass: {
      const auto& loop = *cast<clang::WhileStmt>(statement);
      return translate_loop(body, {loop.getConditionVariableDeclStmt(), loop.getCond(), nullptr, loop.getBody()});
    }
    case Stmt::DoStmtClass: {
      const auto& loop = *cast<clang::DoStmt>(statement);
      return translate_loop(body, {.test = loop.getCond(), .statement = loop.getBody(), .tests_last = true});
    }
    case Stmt::ForStmtClass: {
      const auto& loop = *cast<clang::ForStmt>(statement);
      translate(body, loop.getInit());
      return translate_loop(
          body, {loop.getConditionVariableDeclStmt(), loop.getCond(), nullptr, loop.getBody(), loop.getInc()});
    }
    case Stmt::CXXForRangeStmtClass: {
      const auto& loop = *cast<clang::CXXForRangeStmt>(statement);
      for (const Stmt* each :
           std::array<const Stmt*, 4>{loop.getInit(), loop.getRangeStmt(), loop.getBeginStmt(), loop.getEndStmt()})
        translate(body, each);
      return translate_loop(body, {nullptr, loop.getCond(), loop.getLoopVarStmt(), loop.getBody(), loop.getInc()});
    }
    case Stmt::CXXTryStmtClass:
      if (!body.out.function.is_library) return void(body.refuse(advice_for_statement(*statement)));
      return translate(body, cast<clang::CXXTryStmt>(statement)->getTryBlock());
    case Stmt::BreakStmtClass:
      return body.out.exit(body.break_label);
    case Stmt::ContinueStmtClass:
      return body.out.exit(body.continue_label);
    case Stmt::ReturnStmtClass:
      return translate_return(body, *cast<clang::ReturnStmt>(statement));
    default:
      body.refuse(advice_for_statement(*statement));
  }
}

}  // namespace throng::detail::frontend
