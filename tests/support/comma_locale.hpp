#pragma once

#include <clocale>
#include <cstdlib>
#include <fstream>
#include <locale>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"

namespace throng::test {

/// While it lives, C and C++ both write a thousand and a half as 1.000,5. It needs no locale to be installed.
class CommaLocale {
 public:
  /// With `arabic`, C's comma is the Arabic one, which takes two bytes.
  explicit CommaLocale(bool arabic = false) {
    std::ofstream(folder_.path() / "letters")
        << "<code_set_name> UTF-8\n<escape_char> /\n<mb_cur_min> 1\n<mb_cur_max> 2\n"
           "CHARMAP\n<U0000>..<U007F> /x00\n<U066B> /xd9/xab\nEND CHARMAP\n";
    std::ofstream(folder_.path() / "rules") << "LC_NUMERIC\ndecimal_point \"<" << (arabic ? "U066B" : "U002C")
                                            << ">\"\nthousands_sep \"<U002E>\"\ngrouping 3\nEND LC_NUMERIC\n";
    const std::string command =
        "cd '" + folder_.path().string() + "' && localedef --quiet -c -f ./letters -i ./rules ./commas";
    std::ignore = std::system(command.c_str());  // It warns of the categories that are left out.
    std::locale::global(std::locale(std::locale::classic(), new Commas));
    setenv("LOCPATH", folder_.path().c_str(), 1);
    std::setlocale(LC_NUMERIC, "commas");
    unsetenv("LOCPATH");
    EXPECT_STREQ(std::localeconv()->decimal_point, arabic ? "\xD9\xAB" : ",");
  }
  CommaLocale(const CommaLocale&) = delete;
  CommaLocale& operator=(const CommaLocale&) = delete;
  ~CommaLocale() { std::locale::global(std::locale::classic()); }

 private:
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };

  ScratchFolder folder_;
};

}  // namespace throng::test
