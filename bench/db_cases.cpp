#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "throng/db/database.hpp"
#include "throng/mirror/transfer.hpp"

#include "harness.hpp"

namespace throng::bench {
namespace {

using Block = std::array<std::uint32_t, 16>;

/// 176 bytes, of which cases read and patch the 64 of `block`.
struct Record {
  std::array<std::uint32_t, 12> head;
  Block block;
  std::array<std::uint32_t, 16> tail;

  friend bool operator==(const Record&, const Record&) = default;
};
THRONG_FIELDS(Record, head, block, tail);

constexpr std::uint32_t million_rows = 1 << 20;

Block block_of(std::uint32_t seed) {
  Block block;
  std::iota(block.begin(), block.end(), seed * 2654435761u);
  return block;
}

Record record_of(std::uint32_t seed) { return {.head = {seed}, .block = block_of(seed), .tail = block_of(~seed)}; }

/// A table whose row `i` holds `record_of(i)`.
struct Records {
  /// With `reused`, every index has held another row before, so no handle can be checked by the table's short way.
  Records(const Setup& setup, std::uint32_t count, bool reused = false) : gpu(setup.context) {
    if (reused) table.remove(table.add_run(count));
    rows.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) rows.push_back(table.add(record_of(i)));
    gpu.wait();
  }

  [[nodiscard]] std::vector<Row> scattered(std::uint32_t count) const {
    std::vector<Row> some = rows;
    std::ranges::shuffle(some, std::mt19937(7));
    some.resize(count);
    return some;
  }

  Context gpu;
  Database db{gpu};
  Table<Record>& table = db.table<Record>("records");
  std::vector<Row> rows;
};

Seconds read_rows(const Setup& setup, std::uint32_t table_rows, std::uint32_t count, bool as_span,
                  bool reused = false) {
  Records records(setup, table_rows, reused);
  const std::vector<Row> rows = records.scattered(count);
  std::vector<Block> answers(count);
  Reader reader(records.gpu);
  warm_up(records.gpu);
  records.gpu.begin_frame();
  return median(setup.software ? 20 : 2000, [&] {
    std::ranges::fill(answers, Block{});
    const Seconds time = timed([&] {
      if (as_span) {
        reader.request(records.table, rows, &Record::block, answers);
      } else {
        for (std::uint32_t i = 0; i < count; ++i) reader.request(records.table, rows[i], &Record::block, &answers[i]);
      }
      records.gpu.end_frame();
      records.gpu.wait();
      records.gpu.begin_frame();
    });
    require(std::ranges::equal(answers, rows, {}, {}, [](Row row) { return block_of(row.index); }),
            "an answer is wrong");
    return time;
  });
}

Seconds patch_rows(const Setup& setup, std::uint32_t table_rows, std::uint32_t count, bool as_span,
                   bool reused = false) {
  Records records(setup, table_rows, reused);
  const std::vector<Row> rows = records.scattered(count);
  Block value{};
  std::vector<Block> values(as_span ? count : 0);
  std::uint32_t round = 0;
  warm_up(records.gpu);
  const Seconds time = median(setup.software ? 20 : 1000, [&] {
    value = block_of(++round);
    std::ranges::fill(values, value);
    return timed([&] {
      records.gpu.begin_frame();
      if (as_span) {
        records.table.patch(rows, &Record::block, values);
      } else {
        for (const Row row : rows) records.table.patch(row, &Record::block, value);
      }
      records.gpu.end_frame();
      records.gpu.wait();
    });
  });
  require(records.gpu.frame_statistics().bytes_uploaded == count * sizeof(Block), "more than the patches went up");
  for (std::size_t i = 0; i < count; i += 97) {
    Record expected = record_of(rows[i].index);
    expected.block = value;
    require(records.table.read_now(rows[i]) == expected, "a patched row is wrong");
  }
  return time;
}

/// What no patch can do without: writing the rows, and later collecting the same bytes for the bus.
Seconds patch_vector() {
  std::vector<Record> rows(million_rows);
  std::vector<std::uint32_t> indices(million_rows);
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::shuffle(indices, std::mt19937(7));
  indices.resize(10'000);
  std::vector<std::uint32_t> sorted = indices;
  std::ranges::sort(sorted);
  std::vector<Block> packed(indices.size());
  std::uint32_t round = 0;
  return median(1000, [&] {
    const Block value = block_of(++round);
    const Seconds time = timed([&] {
      for (const std::uint32_t index : indices) rows[index].block = value;
      std::ranges::transform(sorted, packed.begin(), [&](std::uint32_t index) { return rows[index].block; });
    });
    require(packed.back() == value, "a packed row is wrong");
    return time;
  });
}

Seconds flush_all(const Setup& setup, std::uint32_t count, bool shuffled) {
  Records records(setup, count);
  if (shuffled) records.rows = records.scattered(count);
  std::uint32_t round = 0;
  warm_up(records.gpu);
  const Seconds time = median(21, [&] {
    ++round;
    records.gpu.begin_frame();
    for (const Row row : records.rows) records.table.set(row, record_of(row.index + round));
    return timed([&] {
      records.gpu.end_frame();
      records.gpu.wait();
    });
  });
  records.db.compute(records.table, "").run();
  records.table.pull();
  records.table.each(
      [&](Row row, const Record& value) { require(value == record_of(row.index + round), "a row is wrong"); });
  return time;
}

Seconds copy_all(const Setup& setup, std::uint32_t count) {
  Context gpu(setup.context);
  std::vector<Record> values(count);
  Buffer staging(gpu, {.name = "staging", .size = count * sizeof(Record), .memory = MemoryKind::host});
  Buffer rows(gpu, {.name = "rows", .size = staging.size()});
  std::uint32_t round = 0;
  warm_up(gpu);
  const Seconds time = median(21, [&] {
    ++round;
    for (std::uint32_t i = 0; i < count; ++i) values[i] = record_of(i + round);
    return timed([&] {
      upload(staging, std::as_bytes(std::span(values)));
      rows.copy_from(staging);
      gpu.wait();
    });
  });
  std::vector<Record> arrived(count);
  read_now(rows, std::as_writable_bytes(std::span(arrived)));
  require(arrived == values, "the copy is wrong");
  return time;
}

Seconds idle_frame(const Setup& setup) {
  Context gpu(setup.context);
  Database db(gpu);
  for (std::uint32_t i = 0; i < 100; ++i) db.table<Record>("table " + std::to_string(i)).add(record_of(i));
  gpu.wait();
  const Statistics before = gpu.statistics();
  constexpr int frames = 1000;
  const Seconds time = median(101, [&] {
    return timed([&] {
      for (int i = 0; i < frames; ++i) {
        gpu.begin_frame();
        gpu.end_frame();
      }
    });
  });
  require((gpu.statistics() - before).submissions == 0, "an idle frame submitted");
  return time / frames;
}

Seconds fill_vector() {
  return median(9, [] {
    std::vector<Record> rows;
    const Seconds time = timed([&] {
      rows.reserve(million_rows);
      for (std::uint32_t i = 0; i < million_rows; ++i) rows.push_back(record_of(i));
    });
    require(rows.back() == record_of(million_rows - 1), "the last row is wrong");
    return time;
  });
}

/// Each sample has a new context, so that, like the vector, it starts with no memory.
Seconds fill_table(const Setup& setup, bool after_removal) {
  return median(9, [&] {
    Records records(setup, after_removal ? million_rows : 0);
    for (const Row row : records.scattered(records.table.size())) records.table.remove(row);
    records.gpu.wait();
    Row last;
    const Seconds time = timed([&] {
      for (std::uint32_t i = 0; i < million_rows; ++i) last = records.table.add(record_of(i));
    });
    require(last.index == million_rows - 1 && records.table.read_now(last) == record_of(last.index),
            "the last row is wrong");
    return time;
  });
}

}  // namespace

void add_db_cases(const Setup& setup) {
  add_case("plain/fill_1M", fill_vector);
  add_case("plain/patch_10k", patch_vector);
  if (!setup.has_device) return;
  add_case("db/fill_1M", [=] { return fill_table(setup, false); });
  add_case("db/refill_1M", [=] { return fill_table(setup, true); });

  const std::uint32_t rows = setup.software ? 1 << 16 : million_rows;
  const std::string all = setup.software ? "64k" : "1M";
  const std::string of = setup.software ? "_of_64k" : "";
  add_case("db/read_1" + of, [=] { return read_rows(setup, rows, 1, false); });
  add_case("db/read_512" + of, [=] { return read_rows(setup, rows, 512, false); });
  add_case("db/read_10k" + of, [=] { return read_rows(setup, rows, 10'000, true); });
  add_case("db/patch_10k" + of, [=] { return patch_rows(setup, rows, 10'000, false); });
  add_case("db/patch_10k_span" + of, [=] { return patch_rows(setup, rows, 10'000, true); });
  add_case("db/read_10k_reused" + of, [=] { return read_rows(setup, rows, 10'000, true, true); });
  add_case("db/patch_10k_reused" + of, [=] { return patch_rows(setup, rows, 10'000, false, true); });
  add_case("baseline/copy_all_" + all, [=] { return copy_all(setup, rows); });
  add_case("db/flush_all_" + all, [=] { return flush_all(setup, rows, false); });
  add_case("db/flush_all_" + all + "_shuffled", [=] { return flush_all(setup, rows, true); });
  add_case(setup.software ? "db/idle_software" : "db/idle", [=] { return idle_frame(setup); });
}

}  // namespace throng::bench
