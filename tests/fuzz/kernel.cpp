#include "throng/core/error.hpp"

#include "fuzz/target.hpp"
#include "kernel/language/text.hpp"

namespace throng::fuzz {

std::vector<std::string> seeds() { return {"THRONG_KERNEL void k(Point& p) { p.x += 1; }"}; }

bool accepts(std::string_view input) {
  try {
    test::survey_text(input);
    static_cast<void>(test::translate_text(input));
    return true;
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("k.hpp:"), error.what());
    return false;
  }
}

}  // namespace throng::fuzz
