// Random programs of every operation, against a plain map. For a long run, set for example
// RC_PARAMS="seed=7 max_success=2000 max_size=400".

#include <cstdlib>
#include <random>

#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"

#include "db/fixture.hpp"
#include "db/request_model.hpp"
#include "support/fault_driver.hpp"

namespace throng::test {
namespace {

struct Machine {
  const char* name;
  ContextOptions options;
  bool non_coherent = false;
  /// Held, the device runs as late as it can, which shows memory that is reused too early. Free, it races the CPU.
  bool held = true;
};

std::ostream& operator<<(std::ostream& out, const Machine& machine) { return out << machine.name; }

/// Writes, for each index that it is given, the row as shaders see it and then its generation, whether it is occupied,
/// its page's live count, the table's size and the next live index.
constexpr std::uint32_t dump_words = cell_words + 5;
constexpr std::string_view dump_main = R"(
layout(buffer_reference, scalar) buffer Dump { Cell cell; uint facts[5]; };
void main() {
  const uint index = ThrongWords(indices).at[throng_group()];
  Dump dump = Dump(throng_offset(dumps, throng_group() * 42u * 4u));
  dump.cell = cells_get(index);
  dump.facts = uint[](cells_row_at(index).generation, uint(cells_contains(index)), cells_page_size(index / cells_page_rows),
                      cells_size(), cells_next(index));
})";

Pipeline make_dump(Context& gpu) {
  Database db(gpu);
  const std::string source =
      "#version 460\nlayout(push_constant) uniform P { uvec2 root; uvec2 indices; uvec2 dumps; };\n" +
      db.table<Cell>("cells", {.page_rows = model_page_rows}).glsl({.address = "root", .report = false}) +
      std::string(dump_main);
  return {gpu, {.spirv = shader_compiler(gpu).compile({.text = source})}};
}

/// Two real tables beside their models. Rows of the first own runs of the second.
class Program {
 public:
  Program(Context& gpu, FaultDriver& driver, const Pipeline& dump, std::size_t batches)
      : gpu_(gpu), driver_(driver), dump_(dump), requests_(batches) {
    tables_[0]->own_runs(&Cell::parts, *tables_[1]);
    models_[0].parts = &models_[1];
  }

  void step(std::uint32_t seed) {
    random_.seed(seed);
    side_ = below(3) / 2;
    using Operation = void (Program::*)();
    static constexpr std::pair<int, Operation> operations[] = {
        {12, &Program::add},     {4, &Program::insert},  {6, &Program::add_run}, {20, &Program::write},
        {3, &Program::give_run}, {12, &Program::remove}, {1, &Program::clear},   {8, &Program::shade},
        {14, &Program::request}, {2, &Program::cancel},  {12, &Program::frame},  {2, &Program::pull},
        {2, &Program::read},     {2, &Program::compare}};
    auto dice = static_cast<int>(below(100));
    const auto* chosen = std::ranges::find_if(operations, [&](const auto& entry) { return (dice -= entry.first) < 0; });
    (this->*chosen->second)();
    requests_.check(reader_);
    for (const int side : {0, 1}) RC_ASSERT(tables_[side]->size() == models_[side].entries.size());
  }

  void finish() {
    driver_.release();
    for (side_ = 0; side_ < 2; ++side_) compare();
  }

 private:
  Table<Cell>& table() { return *tables_[side_]; }
  TableModel& model() { return models_[side_]; }
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  std::uint32_t some_count() { return below(4) == 0 ? 1 + below(150) : 1 + below(3); }

  /// Values for `width` words of each row from `first` on. No owning field gets another table's tag, which is refused.
  std::vector<std::uint32_t> noise(std::size_t count, std::uint32_t first = 0, std::uint32_t width = cell_words) {
    std::vector<std::uint32_t> words(count);
    std::ranges::generate(words, std::ref(random_));
    for (std::size_t i = 0; i < count; ++i) {
      if (first + i % width == 18) words[i] &= INT32_MAX;
    }
    return words;
  }

  /// Neighbours or scattered, with repeats.
  std::vector<Row> live_rows() {
    std::vector<Row> all;
    for (const auto& [index, entry] : model().entries) all.push_back(entry.row);
    std::vector<Row> some(all.empty() ? 0 : some_count());
    const bool scattered = below(2) == 0;
    std::size_t at = below(1000);
    for (Row& row : some) row = all[(at += scattered ? below(50) : 1) % all.size()];
    return some;
  }

  void created(Row row, std::uint32_t index, std::span<const std::uint32_t> words) {
    RC_ASSERT(row.index == index);
    RC_ASSERT(ever_[side_].insert(row).second);
    model().entries[index].row = row;
    model().write(index, 0, words);
  }

  void add() {
    std::vector<Row> rows(some_count());
    const auto words = noise(rows.size() * cell_words);
    if (rows.size() == 1) {
      rows[0] = table().add_bytes(std::as_bytes(std::span(words)));
    } else {
      table().add_bytes(std::as_bytes(std::span(words)), rows);
    }
    for (std::size_t i = 0; i < rows.size(); ++i)
      created(rows[i], model().first_fit(1), std::span(words).subspan(i * cell_words, cell_words));
  }

  void insert() {
    const std::uint32_t index = std::array{0u, 200u, 100'000'000u}[below(3)] + below(130);
    const auto words = noise(cell_words);
    const auto row = detail::attempt([&] { return table().insert_bytes_at(index, std::as_bytes(std::span(words))); });
    RC_ASSERT(static_cast<bool>(row) == !model().entries.contains(index));
    if (row) created(row.value(), index, words);
  }

  RowRun new_run() {
    const std::uint32_t count = some_count();
    const std::uint32_t first = model().first_fit(count);
    const std::size_t width = below(2) * cell_words;
    const auto words = noise(count * width);
    const RowRun run = width > 0 ? table().add_run_bytes(std::as_bytes(std::span(words))) : table().add_run(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      created(table().row_at(run, i), first + i, std::span(words).subspan(i * width, width));
      model().entries[first + i].in_run = true;
    }
    model().entries[first].run_length = count;
    return run;
  }

  void add_run() { new_run(); }

  void give_run() {
    side_ = 1;
    const RowRun run = new_run();
    side_ = 0;
    const std::vector<Row> owners = live_rows();
    if (owners.empty()) return;
    table().patch(owners[0], &Cell::parts, run);
    model().write(owners[0].index, 17, std::array{run.first.index, run.first.generation, run.count});
  }

  void write() {
    const std::vector<Row> rows = live_rows();
    const std::uint32_t first = below(3) == 0 ? 0 : below(cell_words);
    const std::uint32_t count = below(3) == 0 ? cell_words - first : 1 + below(cell_words - first);
    const auto words = noise(rows.size() * count, first, count);
    if (rows.size() == 1) {
      table().patch_bytes(rows[0], first * 4, std::as_bytes(std::span(words)));
    } else {
      table().patch_bytes(rows, {first * 4, count * 4}, std::as_bytes(std::span(words)));
    }
    for (std::size_t i = 0; i < rows.size(); ++i)
      model().write(rows[i].index, first, std::span(words).subspan(i * count, count));
  }

  void remove() {
    std::vector<Row> singles;
    for (const Row row : live_rows()) {
      if (!model().alive(row)) continue;
      const TableModel::Entry entry = model().entries.at(row.index);
      if (entry.run_length > 0) {
        table().remove(RowRun{row, entry.run_length});
        model().remove_run(row);
      } else if (entry.in_run) {
        RC_ASSERT(!table().try_remove(row));
      } else {
        singles.push_back(row);
        model().remove(row.index);
      }
    }
    if (singles.size() == 1) return table().remove(singles[0]);
    table().remove(singles);
  }

  void clear() {
    table().clear();
    model().clear();
  }

  void shade() {
    side_ = 0;
    const std::uint32_t word = below(17);
    const std::uint32_t key = random_();
    shader_.run(word, key);
    if (model().entries.empty()) return;
    flushed({0, 1});
    for (auto& [index, entry] : model().entries) {
      const auto other = models_[1].entries.find(index);
      entry.words[word] = entry.words[word] * 31 + entry.words[20] + key;
      if (other != models_[1].entries.end()) other->second.words[20 + word] ^= entry.words[word];
    }
  }

  void request() {
    const std::uint32_t unit = below(4) == 0 ? 1 : 4;
    const std::uint32_t first = below(2) * below(sizeof(Cell) / unit);
    const std::uint32_t most = sizeof(Cell) / unit - first;
    const ByteRange range{first * unit, (below(2) == 0 ? most : 1 + below(most)) * unit};
    if (below(8) == 0) {
      std::vector<Row> all;
      for (const auto& [index, entry] : model().entries) all.push_back(entry.row);
      RequestModel::Ask& ask = requests_.add(model(), all, range);
      ask.request = reader_.request_all_bytes(table(), range, ask.target);
      return;
    }
    std::vector<Row> rows = live_rows();
    if (!ever_[side_].empty() && below(3) == 0)
      rows.push_back(*std::next(ever_[side_].begin(), below(ever_[side_].size())));
    RequestModel::Ask& ask = requests_.add(model(), rows, range);
    ask.request = reader_.request_bytes(table(), rows, range, ask.target);
  }

  void cancel() { requests_.cancel(reader_, random_()); }

  void frame() {
    gpu_.end_frame();
    flushed({0, 1});
    requests_.end_frame(gpu_.statistics().submissions);
    requests_.check(reader_);
    if (below(4) == 0) remove();
    driver_.release(below(3) == 0 ? below(6) : 0);
    gpu_.begin_frame();
    requests_.begin_frame(driver_.released(), reader_);
  }

  void pull() {
    table().pull();
    for (const auto& [index, entry] : model().entries)
      RC_ASSERT(std::bit_cast<CellWords>(table().peek(entry.row)) == entry.words);
  }

  void read() {
    const std::vector<Row> rows = live_rows();
    if (rows.empty()) return;
    RC_ASSERT(std::bit_cast<CellWords>(table().read_now(rows[0])) == model().entries.at(rows[0].index).words);
    flushed({side_});
  }

  void flushed(std::initializer_list<std::uint32_t> sides) {
    for (const std::uint32_t side : sides) {
      models_[side].flush(bytes_uploaded_, rows_uploaded_);
      RC_ASSERT(tables_[side]->memory().pages == models_[side].pages().size());
    }
    RC_ASSERT(gpu_.statistics().bytes_uploaded == bytes_uploaded_);
    RC_ASSERT(gpu_.statistics().rows_uploaded == rows_uploaded_);
  }

  /// Both copies of every row that has ever been used, dead ones too.
  void compare() {
    std::set<std::uint32_t> used = {0};
    for (const Row row : ever_[side_]) {
      used.insert(row.index);
      RC_ASSERT(table().contains(row) == model().alive(row));
      if (model().alive(row))
        RC_ASSERT(std::bit_cast<CellWords>(table().get(row)) == model().entries.at(row.index).words);
    }
    const std::vector<std::uint32_t> indices(used.begin(), used.end());
    std::vector<std::array<std::uint32_t, dump_words>> dumps(indices.size());
    Buffer input(gpu_, {.size = indices.size() * 4, .memory = MemoryKind::host});
    const Buffer output(gpu_, {.size = dumps.size() * sizeof(dumps[0]), .memory = MemoryKind::host});
    upload(input, std::as_bytes(std::span(indices)));
    dump_.dispatch({.groups = static_cast<std::uint32_t>(indices.size()),
                    .push = bytes_of(std::array{table().address(), input.address(), output.address()}),
                    .uses = std::array{table().use(Access::read), input.use(Access::read), output.use(Access::write)}});
    flushed({side_});
    read_now(output, std::as_writable_bytes(std::span(dumps)));
    for (std::size_t i = 0; i < indices.size(); ++i) RC_ASSERT(dumps[i] == expected_dump(indices[i]));
  }

  std::array<std::uint32_t, dump_words> expected_dump(std::uint32_t index) {
    const auto& entries = model().entries;
    const TableModel::Entry entry = entries.contains(index) ? entries.at(index) : TableModel::Entry{};
    const std::uint32_t start = index / model_page_rows * model_page_rows;
    const auto next = entries.upper_bound(index);
    const std::uint32_t facts[] = {entry.row.generation, entries.contains(index) ? 1u : 0u,
                                   static_cast<std::uint32_t>(std::distance(
                                       entries.lower_bound(start), entries.lower_bound(start + model_page_rows))),
                                   static_cast<std::uint32_t>(entries.size()),
                                   next != entries.end() ? next->first : UINT32_MAX};
    std::array<std::uint32_t, dump_words> dump{};
    std::ranges::copy(facts, std::ranges::copy(entry.words, dump.begin()).out);
    return dump;
  }

  Context& gpu_;
  FaultDriver& driver_;
  const Pipeline& dump_;
  Database db_{gpu_};
  Table<Cell>* tables_[2] = {&db_.table<Cell>("cells", {.page_rows = model_page_rows}),
                             &db_.table<Cell>("parts", {.page_rows = model_page_rows})};
  Compute<std::uint32_t, std::uint32_t> shader_ =
      db_.compute(*tables_[0], R"(
      row.low[word] = row.low[word] * 31u + row.high[0] + key;
      if (parts_contains(self.index)) parts_atomic_xor_high(self.index, word, row.low[word]);)",
                  writes(*tables_[1]), param<std::uint32_t>("word"), param<std::uint32_t>("key"));
  TableModel models_[2];
  std::set<Row> ever_[2];
  RequestModel requests_;
  Reader reader_{gpu_};
  std::mt19937 random_;
  std::uint32_t side_ = 0;
  std::uint64_t bytes_uploaded_ = gpu_.statistics().bytes_uploaded;
  std::uint64_t rows_uploaded_ = gpu_.statistics().rows_uploaded;
};

using Model = ::testing::TestWithParam<Machine>;

INSTANTIATE_TEST_SUITE_P(
    , Model,
    ::testing::Values(
        Machine{"Defaults", {}}, Machine{"FreeRunning", {}, false, false},
        Machine{"AllCopies", {.batches_in_flight = 2, .min_copy_bytes = 4, .min_gather_rows = UINT32_MAX}},
        Machine{"AllShaders", {.batches_in_flight = 1, .min_copy_bytes = UINT32_MAX, .min_gather_rows = 0}},
        Machine{"TinyRing",
                {.frames_in_flight = 2, .staging_bytes = 2048, .min_copy_bytes = 300, .min_gather_rows = 3}},
        Machine{"NonCoherent", {.staging_bytes = 32 << 10, .min_copy_bytes = 400, .min_gather_rows = 3}, true}),
    ::testing::PrintToStringParamName());

}  // namespace

TEST_P(Model, RandomProgramsMatchAPlainMap) {
  setenv("RC_PARAMS", "seed=1 max_success=15 max_size=300", 0);
  FaultDriver driver;
  driver.non_coherent = GetParam().non_coherent;
  driver.hold = GetParam().held;
  Context gpu(driver.options(GetParam().options));
  const Pipeline dump = make_dump(gpu);
  gpu.begin_frame();
  EXPECT_TRUE(rc::check([&] {
    const auto seeds =
        *rc::gen::container<std::vector<std::uint32_t>>(rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
    // Batches that an earlier program left in flight must not count against this one.
    for (int i = 0; i < 2; ++i) {
      gpu.end_frame();
      gpu.wait();
      gpu.begin_frame();
    }
    Program program(gpu, driver, dump, GetParam().options.batches_in_flight);
    for (const std::uint32_t seed : seeds) program.step(seed);
    program.finish();
    driver.commands.clear();
  }));
  EXPECT_GT(gpu.statistics().requests_delivered, 0);
  EXPECT_GT(gpu.statistics().requests_dropped, 0);
}

}  // namespace throng::test
