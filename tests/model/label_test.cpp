#include "model/label.hpp"

#include <gtest/gtest.h>

namespace throng::test {

TEST(Label, ShowsANameOnlyWhenThereIsOne) {
  EXPECT_EQ(detail::label("node", 3, "Hüfte ❤"), "node 3 (\"Hüfte ❤\")");
  EXPECT_EQ(detail::label("node", 3), "node 3");
}

TEST(Label, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(detail::printable("a\n\x1b[2J\x7f\xC2\x9B"), R"(a\u000a\u001b[2J\u007f\u009b)");
}

TEST(Label, CutsALongNameBetweenCharacters) {
  const std::string start(119, 'a');
  EXPECT_EQ(detail::quoted_text(start + "éé"), '"' + start + "...\"");
}

TEST(Label, ReadsMalformedUtf8AsLatin1) {
  EXPECT_EQ(detail::as_utf8("caf\xE9 é 😀"), "café é 😀");
  EXPECT_EQ(detail::as_utf8("\xC0\xAF"), "À¯");
  EXPECT_EQ(detail::as_utf8("\xED\xA1\xA2"), "í¡¢");
  EXPECT_EQ(detail::as_utf8("\xE2\xA2"), "â¢");
}

}  // namespace throng::test
