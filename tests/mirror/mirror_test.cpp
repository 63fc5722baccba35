#include "mirror/mirror.hpp"

#include <cstring>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "throng/gpu/pipeline.hpp"

#include "support/errors.hpp"
#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

using detail::Mirror;
using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t bump_spirv[] =
#include "bump.comp.inc"
    ;

constexpr std::uint32_t rows_a_page = 8;

/// A mirror of three pages.
class Column {
 public:
  explicit Column(std::uint32_t words, bool eager = true)
      : mirror({.name = "column", .row_bytes = words * 4, .page_rows = rows_a_page, .flush_every_frame = eager}),
        words_(words) {
    for (std::uint32_t page = 0; page < 3; ++page) mirror.add_page(page);
  }

  detail::Page& page(std::uint32_t row) const { return *mirror.find_page(row / rows_a_page); }
  std::uint32_t* cpu(std::uint32_t row) const {
    return reinterpret_cast<std::uint32_t*>(page(row).data) + row % rows_a_page * words_;
  }

  void write(std::uint32_t row, std::uint32_t word, std::uint32_t value) {
    cpu(row)[word] = value;
    mirror.mark(page(row), row % rows_a_page * words_ + word, 1);
  }

  /// Moves a row as an owner does: the CPU's copy by itself, and the rest by `follow_move`, whose result it gives.
  bool move_in(std::uint32_t row, Column& from, std::uint32_t from_row) {
    std::memcpy(cpu(row), from.cpu(from_row), std::size_t{words_} * 4);
    detail::Page& source = from.page(from_row);
    const bool queued =
        Mirror::follow_move(mirror, page(row), row % rows_a_page, from.mirror, source, from_row % rows_a_page);
    if (queued && from.mirror.ahead(source)) page(row).synced = UINT64_MAX;
    return queued;
  }

  Words device(std::uint32_t row) {
    Words values(words_);
    mirror.read_now(row, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  Mirror mirror;

 private:
  std::uint32_t words_;
};

class Mirrors : public GpuTest {
 protected:
  /// Adds one to every word, on the device.
  void bump(Mirror& mirror) {
    const std::uint64_t push[] = {mirror.address(), mirror.page_rows() * mirror.row_bytes() / 4};
    pipeline.dispatch({.groups = static_cast<std::uint32_t>(mirror.resident_pages().size()),
                       .push = bytes_of(push),
                       .uses = std::array{mirror.use(Access::write)}});
  }

  Pipeline pipeline{gpu, {.spirv = bump_spirv}};
};

}  // namespace

TEST_F(Mirrors, APullSkipsMarkedWordsAndPagesThatAreNotAhead) {
  Column column(3);
  column.mirror.attach(gpu);
  bump(column.mirror);
  column.write(9, 1, 50);
  column.mirror.pull(std::array{1u});
  EXPECT_THAT(std::span(column.cpu(9), 3), ::testing::ElementsAre(1, 50, 1));
  EXPECT_EQ(column.cpu(0)[0], 0);
  EXPECT_EQ(gpu.statistics().bytes_uploaded, 0);
  column.mirror.pull(column.mirror.resident_pages());
  column.mirror.pull(column.mirror.resident_pages());
  EXPECT_EQ(gpu.statistics().bytes_read_back, 3 * 8 * 12);
  EXPECT_EQ(column.device(9), (Words{1, 50, 1}));
}

TEST_F(Mirrors, AnyThreeWritesUploadTheirOwnWordsOnceEach) {
  struct Stretch {
    std::uint32_t first;
    std::uint32_t count;
  };
  // Whole rows of 30 words, parts of them, stretches across rows, one too long to list, and one into the trailer.
  constexpr Stretch stretches[] = {{0, 30}, {30, 30}, {90, 30}, {31, 2}, {33, 1}, {58, 4}, {60, 100}, {235, 7}};
  constexpr std::uint32_t row_words = 30;
  constexpr std::uint32_t words = row_words * rows_a_page;
  Mirror mirror(gpu, {.name = "rows", .row_bytes = row_words * 4, .page_rows = rows_a_page, .trailer_words = 4});
  detail::Page& page = mirror.add_page(0);
  const std::span cpu(reinterpret_cast<std::uint32_t*>(page.data), words + 4);
  Words expected(words);
  Words arrived(words);
  gpu.wait();
  for (std::uint32_t round = 0; round < 8 * 8 * 8; ++round) {
    // Every word changes on the CPU, so one that goes up unmarked shows.
    std::ranges::fill(cpu, round + 1);
    std::set<std::uint32_t> marked;
    for (const Stretch& write : {stretches[round % 8], stretches[round / 8 % 8], stretches[round / 64]}) {
      mirror.mark(page, write.first, write.count);
      for (std::uint32_t word = 0; word < write.count; ++word) marked.insert(write.first + word);
    }
    const std::size_t in_trailer = std::erase_if(marked, [](std::uint32_t word) { return word >= words; });
    std::set<std::uint32_t> rows;
    for (const std::uint32_t word : marked) {
      expected[word] = round + 1;
      rows.insert(word / row_words);
    }

    const Statistics before = gpu.statistics();
    mirror.read_now(0, 0, std::as_writable_bytes(std::span(arrived)));
    const Statistics spent = gpu.statistics() - before;
    ASSERT_EQ(arrived, expected) << round;
    ASSERT_EQ(spent.bytes_uploaded, 4 * marked.size()) << round;
    ASSERT_EQ(spent.bookkeeping_bytes, 4 * in_trailer) << round;
    ASSERT_EQ(spent.rows_uploaded, rows.size()) << round;
  }
}

TEST_F(Mirrors, RowsThatAreFarApartInALargePageAreNotTakenForOne) {
  Mirror mirror(gpu, {.name = "words", .row_bytes = 4, .page_rows = 8192});
  detail::Page& page = mirror.add_page(0);
  Words expected(8192);
  for (const std::uint32_t row : {5u, 4096u + 5, 5u}) {
    reinterpret_cast<std::uint32_t*>(page.data)[row] = expected[row] = row;
    mirror.mark(page, row, 1);
  }
  Words arrived(expected.size());
  mirror.read_now(0, 0, std::as_writable_bytes(std::span(arrived)));
  EXPECT_EQ(arrived, expected);
}

TEST_F(Mirrors, ARowThatIsAheadMovesOnTheDeviceWithItsMarks) {
  Column from(3);
  Column to(3);
  from.mirror.attach(gpu);
  bump(from.mirror);
  from.write(2, 0, 7);
  to.mirror.attach(gpu);
  EXPECT_TRUE(to.move_in(20, from, 2));
  from.mirror.remove_page(from.page(2));
  from.mirror.add_page(0);
  gpu.wait();
  EXPECT_EQ(gpu.statistics().bytes_uploaded, 4);
  EXPECT_EQ(gpu.statistics().bytes_read_back, 0);
  EXPECT_EQ(to.device(20), (Words{7, 1, 1}));
}

TEST_F(Mirrors, APageIsNotReusedWhileAMoveHasYetToReadIt) {
  Column column(3);
  column.mirror.attach(gpu);
  bump(column.mirror);
  gpu.wait();
  column.move_in(20, column, 2);
  column.mirror.remove_page(column.page(2));
  column.mirror.add_page(0);
  EXPECT_EQ(column.device(20), (Words{1, 1, 1}));
}

TEST(Moves, AreFencedAndReachTheDeviceThroughNonCoherentMemory) {
  FaultDriver driver;
  driver.hold = driver.non_coherent = true;
  Context gpu(driver.options());
  Column column(2);
  column.mirror.attach(gpu);
  column.write(2, 1, 7);
  gpu.wait();
  driver.commands.clear();
  column.move_in(20, column, 2);
  column.write(20, 0, 6);
  gpu.wait();
  EXPECT_EQ(driver.commands, "BDBDBD") << "gather, scatter, then the upload";
  EXPECT_EQ(column.device(20), (Words{6, 7}));
}

TEST_F(Mirrors, RandomMovesWritesAndPullsGiveProgramOrdersResult) {
  constexpr std::uint32_t words = 35;
  constexpr std::uint32_t rows = 3 * rows_a_page;
  Column columns[] = {Column(words), Column(words, false)};
  for (Column& column : columns) column.mirror.attach(gpu);
  std::vector<Words> expected(2 * rows, Words(words));
  std::mt19937 random(3);
  std::uint32_t hole = 0;  // The one row whose content is undefined.
  for (std::uint32_t step = 1; step <= 6000; ++step) {
    const std::uint32_t pick = (hole + 1 + random() % (2 * rows - 1)) % (2 * rows);
    Column& column = columns[pick / rows];
    const std::uint32_t row = pick % rows;
    const std::uint32_t dice = random() % 100;
    if (dice < 55) {
      columns[hole / rows].move_in(hole % rows, column, row);
      expected[hole] = expected[pick];
      hole = pick;
    } else if (dice < 90) {
      const bool whole = dice < 60;
      for (std::uint32_t word = 0; word < words; ++word) {
        if (whole || random() % 4 == 0) column.write(row, word, expected[pick][word] = step);
      }
    } else if (dice < 93) {
      bump(column.mirror);
      for (Words& values : std::span(expected).subspan(pick - row, rows))
        std::ranges::for_each(values, [](auto& word) { ++word; });
    } else if (dice < 97) {
      column.mirror.pull(std::array{row / rows_a_page});
      ASSERT_EQ(Words(column.cpu(row), column.cpu(row) + words), expected[pick]) << "step " << step;
    } else {
      ASSERT_EQ(column.device(row), expected[pick]) << "step " << step;
    }
  }
  EXPECT_GT(gpu.statistics().rows_moved, 1000);
}

TEST_F(Mirrors, ALazyMirrorUploadsOnlyWhenACommandUsesIt) {
  Column column(1, false);
  column.mirror.attach(gpu);
  column.write(0, 0, 5);
  gpu.begin_frame();
  next_frame();
  EXPECT_EQ(gpu.statistics().bytes_uploaded, 0);
  EXPECT_EQ(column.device(0), Words{5});
}

TEST_F(Mirrors, WhatTheDeviceAloneProducesHasNoCpuCopy) {
  Mirror mirror(gpu, {.name = "output", .row_bytes = 8, .page_rows = 4, .cpu_copy = false});
  for (const std::uint32_t page : {5000, 5001}) mirror.add_page(page);
  bump(mirror);
  EXPECT_EQ(mirror.cpu_bytes(), 0);
  Words across_pages(6);
  mirror.read_now(5000 * 4 + 3, 4, std::as_writable_bytes(std::span(across_pages)));
  EXPECT_THAT(across_pages, ::testing::Each(1));
  EXPECT_TRUE(fails([&] { mirror.read_now(0, 0, std::as_writable_bytes(std::span(across_pages))); },
                    ErrorCode::out_of_range, {"output"}));
}

TEST_F(Mirrors, ASmallFirstPageKeepsItsRowsAndMarksWhenItGrows) {
  Mirror mirror(gpu, {.name = "small", .row_bytes = 4, .page_rows = 1024});
  detail::Page& page = mirror.add_page(0, 2);
  page.data[4] = std::byte{9};
  mirror.mark(page, 1, 1);
  mirror.grow_page(page, 4, [](std::byte* to, std::byte* from) { std::memcpy(to, from, 8); });
  bump(mirror);
  mirror.pull(mirror.resident_pages());
  EXPECT_THAT(std::span(reinterpret_cast<std::uint32_t*>(page.data), 4), ::testing::ElementsAre(1, 10, 1, 1));
}

}  // namespace throng::test
