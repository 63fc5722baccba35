#include "kernel/glsl/output_bound.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

namespace throng::detail::kernel {
namespace {

constexpr std::uint64_t unbounded = std::uint64_t{1} << 32;
constexpr int deepest_call = 64;

using GlslTokens = std::span<const std::string_view>;

bool is_word_character(char c) noexcept {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// Words, and single marks. Empty if a macro or a joined line could hide a call or a loop.
std::optional<std::vector<std::string_view>> glsl_tokens(std::string_view text) {
  if (text.find("\\\n") != std::string_view::npos || text.find("\\\r") != std::string_view::npos) return std::nullopt;
  std::vector<std::string_view> tokens;
  const auto skip_past = [&](std::string_view end) {
    const std::size_t at = text.find(end, 2);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
  };
  while (!text.empty()) {
    if (text.starts_with("//") || text.starts_with("#line")) {
      skip_past("\n");
    } else if (text.starts_with("/*")) {
      skip_past("*/");
    } else if (text.front() == '#') {
      return std::nullopt;
    } else {
      const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
      const std::string_view token = text.substr(0, std::max(word, std::size_t{1}));
      if (token.front() > ' ') tokens.push_back(token);
      text.remove_prefix(token.size());
    }
  }
  return tokens;
}

/// The position after the bracket that closes the one at `open`.
std::size_t after_brackets(GlslTokens tokens, std::size_t open) noexcept {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    depth += tokens[at] == "(" || tokens[at] == "{" ? 1 : tokens[at] == ")" || tokens[at] == "}" ? -1 : 0;
    if (depth <= 0) return at + 1;
  }
  return tokens.size();
}

/// Where the loop that starts at `keyword` ends, or later.
std::size_t after_loop(GlslTokens body, std::size_t keyword) noexcept {
  const std::size_t first = body[keyword] == "do" ? keyword + 1 : after_brackets(body, keyword + 1);
  if (first >= body.size()) return body.size();
  if (body[first] == "{") return after_brackets(body, first);
  const GlslTokens rest = body.subspan(first);
  const auto end = std::ranges::find_if(rest, [](std::string_view token) {
    return token == ";" || token == "{" || token == "if" || token == "for" || token == "do";
  });
  return end != rest.end() && *end == ";" ? first + static_cast<std::size_t>(end - rest.begin()) : body.size();
}

/// Adds up the words that a GLSL function and those that it calls can put out. Every branch counts as taken, and a name
/// as the worst of its overloads.
class OutputCounter {
 public:
  OutputCounter(GlslTokens tokens, const OutputWords& words) : words_(words) {
    for (std::size_t at = 1; at < tokens.size();) {
      if (tokens[at] != "(" && tokens[at] != "{") {
        ++at;
        continue;
      }
      const std::size_t next = after_brackets(tokens, at);
      if (tokens[at] == "(" && next < tokens.size() && tokens[next] == "{")
        functions_[tokens[at - 1]].bodies.push_back(tokens.subspan(next, after_brackets(tokens, next) - next));
      at = next;
    }
  }

  std::uint64_t of_call(std::string_view name, int depth) {
    if (name == "throng_send") return words_.event;
    if (name.starts_with("throng_put")) return words_.component;
    if (name.starts_with("throng_begin_") || name == "throng_destroy") return words_.command;
    const auto found = functions_.find(name);
    if (found == functions_.end()) return 0;
    Function& function = found->second;
    if (function.words) {
      function.calls_its_name = function.calls_its_name || function.counting;
      return *function.words;
    }
    if (depth == deepest_call) return unbounded;
    function.words = 0;
    function.counting = true;
    std::uint64_t most = 0;
    for (const GlslTokens body : function.bodies) most = std::max(most, of_body(body, depth));
    function.counting = false;
    return *(function.words = function.calls_its_name && most != 0 ? unbounded : most);
  }

 private:
  struct Function {
    std::vector<GlslTokens> bodies;
    std::optional<std::uint64_t> words;
    bool counting = false;
    bool calls_its_name = false;  ///< One overload calls another.
  };

  std::uint64_t of_body(GlslTokens body, int depth) {
    std::uint64_t total = 0;
    std::size_t loop_end = 0;
    for (std::size_t at = 0; at + 1 < body.size(); ++at) {
      if (body[at] == "for" || body[at] == "while" || body[at] == "do") {
        loop_end = std::max(loop_end, after_loop(body, at));
      } else if (body[at + 1] == "(") {
        const std::uint64_t words = of_call(body[at], depth + 1);
        total = std::min(total + (words != 0 && at < loop_end ? unbounded : words), unbounded);
      }
    }
    return total;
  }

  OutputWords words_;
  std::map<std::string_view, Function> functions_;
};

}  // namespace

std::optional<std::uint64_t> output_bound(std::string_view glsl, std::string_view entry, const OutputWords& words) {
  const auto tokens = glsl_tokens(glsl);
  if (!tokens) return std::nullopt;
  const std::uint64_t most = OutputCounter(*tokens, words).of_call(entry, 0);
  return most < unbounded ? std::optional(most) : std::nullopt;
}

}  // namespace throng::detail::kernel
