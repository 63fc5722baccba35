#include "kernel/frontend/frontend.hpp"

#include <filesystem>
#include <set>

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/Regex.h>

#include "core/fail.hpp"
#include "kernel/frontend/entries.hpp"

namespace throng::detail::frontend {
namespace {

/// Warnings, optimisation and code generation are the user's compiler's affair, and Clang may not know their flags.
std::vector<std::string> command_line(const std::string& path, std::span<const std::string> flags) {
  const llvm::Regex with_value("^(-[DUI]|-isystem|-iquote|-idirafter|-include|-imacros|-isysroot|--sysroot|-target)$");
  const llvm::Regex alone(
      "^(-[DUI]|-isystem|-iquote|-idirafter|-std=|-stdlib=|-nostd(lib)?inc|--sysroot=|--target=|--gcc-|-pthread$|"
      "-m(32|64)$|-march=|-m(no-)?(sse|ssse|avx|fma|bmi|popcnt|f16c)[0-9a-z.]*$|"
      "-f(no-)?((un)?signed-char|short-enums|short-wchar|pack-struct|exceptions|rtti|char8_t|ms-extensions))");
  // With no diagnostics that GCC would let pass, such as for narrowing in braces.
  std::vector<std::string> line{
      "clang++",         "-fsyntax-only",       "-xc++-header",           "-std=c++20",
      "-Wno-everything", "-ferror-limit=0",     "-fno-caret-diagnostics", "-DTHRONG_DETAIL_EMBEDDING",
      "-resource-dir",   THRONG_CLANG_RESOURCES};
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (with_value.match(flags[i]) && i + 1 < flags.size()) {
      line.insert(line.end(), {flags[i], flags[i + 1]});
      ++i;
    } else if (alone.match(flags[i])) {
      line.push_back(flags[i]);
    }
  }
  line.push_back(path);
  return line;
}

/// Lists every file that Clang reads, and which of them are the user's.
class Dependencies final : public clang::DependencyCollector {
 public:
  bool needSystemDependencies() override { return true; }
  bool sawDependency(llvm::StringRef file, bool /*from_module*/, bool is_system, bool /*is_module*/,
                     bool is_missing) override {
    if (!is_system && !is_missing) own.insert(file.str());
    return !is_missing && std::filesystem::exists(file.str());
  }

  std::set<std::string> own;
};

/// Writes each of Clang's errors and notes as a line of text.
class Diagnostics final : public clang::DiagnosticConsumer {
 public:
  explicit Diagnostics(std::string& text) noexcept : text_(text) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    // GCC takes `constexpr float x = std::sqrt(2.0f)`. Such a constant is then read from the running program.
    const bool is_error = level >= clang::DiagnosticsEngine::Error &&
                          diagnostic.getID() != clang::diag::err_constexpr_var_requires_const_init;
    if (level != clang::DiagnosticsEngine::Note) is_shown_ = is_error;
    if (!is_shown_) return;
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (diagnostic.getLocation().isValid() && diagnostic.hasSourceManager()) {
      const clang::SourceManager& files = diagnostic.getSourceManager();
      const clang::PresumedLoc place = files.getPresumedLoc(files.getFileLoc(diagnostic.getLocation()));
      if (place.isValid()) text_ += fmt::format("{}:{}:{}: ", place.getFilename(), place.getLine(), place.getColumn());
    }
    llvm::SmallString<256> message;
    diagnostic.FormatDiagnostic(message);
    text_ += fmt::format("{}: {}\n", is_error ? "error" : "note", message.str().str());
  }

 private:
  std::string& text_;
  bool is_shown_ = false;  // The last diagnostic, and so its notes.
};

/// Parses a header, and hands its syntax tree to `compile_entries`.
class Parse final : public clang::ASTFrontendAction {
 public:
  Parse(Exports exports, Header& result, std::string& errors) : exports_(exports), result_(result), errors_(errors) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    dependencies_.attachToPreprocessor(compiler.getPreprocessor());
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (!compiler.hasASTContext() || !errors_.empty()) return;
    Source source(compiler.getASTContext(), own_folder(compiler.getPreprocessor()));
    result_ = compile_entries(source, exports_, errors_);
    const auto canonical = [](const std::string& path) { return std::filesystem::canonical(path).generic_string(); };
    for (const std::string& path : dependencies_.getDependencies()) {
      result_.dependencies.push_back(canonical(path));
      if (dependencies_.own.contains(path) && !source.is_throngs(path))
        result_.compiled.sources.emplace_back(canonical(path), ir::file_digest(path));
    }
  }

  /// Where Throng's headers are, as Clang spells it.
  static std::string own_folder(clang::Preprocessor& preprocessor) {
    const clang::MacroInfo* mark = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("THRONG_DETAIL_ON_DEVICE"));
    if (mark == nullptr) return {};
    const llvm::StringRef file = preprocessor.getSourceManager().getFilename(mark->getDefinitionLoc());
    return file.substr(0, file.rfind("core/detail")).str();
  }

  Exports exports_;
  Header& result_;
  std::string& errors_;
  Dependencies dependencies_;
};

}  // namespace

Header compile_header(const std::string& path, std::span<const std::string> flags, Exports exports) {
  Header result;
  std::string errors;
  Diagnostics diagnostics(errors);
  const llvm::IntrusiveRefCntPtr<clang::FileManager> files(new clang::FileManager({}));
  clang::tooling::ToolInvocation invocation(command_line(path, flags), std::make_unique<Parse>(exports, result, errors),
                                            files.get());
  invocation.setDiagnosticConsumer(&diagnostics);
  if (!invocation.run() || !errors.empty())
    fail(ErrorCode::compile_failed, "{}", llvm::StringRef(errors).rtrim().str());
  return result;
}

}  // namespace throng::detail::frontend
