#include "model/label.hpp"

#include <gtest/gtest.h>

namespace throng::test {

TEST(Label, ShowsANameOnlyWhenThereIsOne) {
  EXPECT_EQ(detail::label("node", 3, "Hüfte ❤"), "node 3 (\"Hüfte ❤\")");
  EXPECT_EQ(detail::label("node", 3), "node 3");
}

TEST(Label, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(detail::printable("a\n\x1b[2J\x7f\xC2\x9B"), R"(a\u000a\u001b[2J\u007f\u009b)");
  EXPECT_EQ(detail::printable("\xD8\x9C\xE2\x80\x8F\xE2\x80\xA8\xE2\x80\xAE\xE2\x80\xAC\xE2\x81\xA6\xE2\x81\xA9"),
            R"(\u061c\u200f\u2028\u202e\u202c\u2066\u2069)");
  EXPECT_EQ(detail::printable("שלום 😀"), "שלום 😀");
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
