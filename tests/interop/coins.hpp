#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "throng/db/database.hpp"
#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"
#include "throng/shader/compiler.hpp"

#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {

struct Coin {
  std::uint32_t value = 0;
};
THRONG_FIELDS(Coin, value);

/// A table in pages of 64 rows that starts with the coins 1 to 200.
struct Purse {
  static constexpr std::uint32_t total = 200 * 201 / 2;

  /// A shader that takes the addresses of the table and of a word, and writes the coins' total there.
  static std::string adding_shader(const std::string& accessors) {
    return "#version 460\n#extension GL_GOOGLE_include_directive : enable\n"
           "#extension GL_EXT_buffer_reference : require\n#extension GL_EXT_buffer_reference_uvec2 : require\n"
           "layout(buffer_reference) buffer Word { uint value; };\n"
           "layout(push_constant) uniform Push { uvec2 coins; Word total; } push;\n" +
           accessors +
           "\nvoid main() {\n  uint total = 0u;\n  for (uint i = 0u; i < 200u; ++i) total += coins_get_value(i);\n"
           "  push.total.value = total;\n}\n";
  }

  explicit Purse(Context& gpu) : db(gpu), answer(gpu, {.size = 4, .memory = MemoryKind::host}) {
    for (std::uint32_t value = 1; value <= 200; ++value) rows.push_back(coins.add({value}));
  }

  [[nodiscard]] std::array<Use, 2> uses() const { return {coins.use(Access::read), answer.use(Access::write)}; }
  [[nodiscard]] std::array<DeviceAddress, 2> addresses() const { return {coins.address(), answer.address()}; }
  [[nodiscard]] std::uint32_t read_answer() const {
    std::uint32_t word = 0;
    read_now(answer, writable_bytes_of(word));
    return word;
  }

  Database db;
  Table<Coin>& coins = db.table<Coin>("coins", {.page_rows = 64});
  std::vector<Row> rows;
  Buffer answer;
};

}  // namespace throng::test
