// The grid's two builds and two searches, with no world: against brute force, and against each other.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include <glm/geometric.hpp>
#include <gmock/gmock.h>

#include "throng/kernel/neighbours.hpp"
#include "throng/mirror/transfer.hpp"

#include "kernel/grid/cpu_grid.hpp"
#include "kernel/grid/gpu_grid.hpp"
#include "support/gpu.hpp"

namespace throng::detail::grid {
namespace {

constexpr std::uint32_t probe_spirv[] =
#include "probe.comp.inc"
    ;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

struct Query {
  glm::vec3 centre;
  float radius;
};

/// With words on both sides of the key, so that a wrong offset or stride shows.
struct Padded {
  float before = 1e9f;
  glm::vec3 key;
  float after = -1e9f;
};

struct Answer {
  std::uint32_t count = 0;
  std::uint32_t digest = 0;
};

/// Eighths, whose distances are exact, so that many points lie exactly on a sphere or on the edge of a cell.
std::vector<glm::vec3> lattice_points(std::size_t count, glm::ivec3 extent, glm::vec3 origin = {}) {
  std::mt19937 random(static_cast<std::uint32_t>(count));
  const auto along = [&](int reach) { return float(std::uniform_int_distribution(-8 * reach, 8 * reach)(random)) / 8; };
  std::vector<glm::vec3> points(count);
  for (glm::vec3& point : points) point = origin + glm::vec3{along(extent.x), along(extent.y), along(extent.z)};
  return points;
}

std::vector<Query> around(std::span<const glm::vec3> centres, std::initializer_list<float> radii) {
  std::vector<Query> queries;
  for (const float radius : radii) {
    for (const glm::vec3& centre : centres) queries.push_back({centre, radius});
  }
  return queries;
}

class GridSearch : public test::GpuTest {
 protected:
  /// Builds both grids from chunks of many sizes. Row `i` is the entity with index `i`. With `unborn` rows, the GPU is
  /// told only that there are at most that many more, and has the number of those after the first chunk in its memory.
  void build(std::span<const glm::vec3> keys, float cell_size, std::uint32_t dimensions = 3, std::uint32_t unborn = 0) {
    const auto count = static_cast<std::uint32_t>(keys.size());
    points.assign(keys.begin(), keys.end());
    std::vector<Padded> rows(count + unborn + 1);
    std::vector<Entity> entities(count + unborn + 1);
    for (std::uint32_t row = 0; row < count; ++row) {
      rows[row].key = keys[row];
      entities[row] = {row, row % 5 + 1};
      if (dimensions == 2) points[row].z = 0;
    }
    Buffer key_buffer = buffer_of(rows);
    Buffer entity_buffer = buffer_of(entities);
    Buffer size_buffer = buffer_of(std::vector{count - 1});

    std::vector<CpuChunk> cpu_chunks;
    std::vector<GpuChunk> gpu_chunks;
    places.clear();
    constexpr std::uint32_t sizes[] = {1, 129, 4096, 7, 4096, 1000};
    for (std::uint32_t first = 0; first < count + unborn; first += gpu_chunks.back().most_rows) {
      const std::uint32_t most = std::min(sizes[gpu_chunks.size() % std::size(sizes)], count + unborn - first);
      const auto first_place = static_cast<std::uint32_t>(gpu_chunks.size() + 1) << 12;
      gpu_chunks.push_back({.keys = key_buffer.address() + first * sizeof(Padded) + offsetof(Padded, key),
                            .entities = entity_buffer.address() + first * sizeof(Entity),
                            .size = unborn != 0 && first != 0 ? size_buffer.address() : 0,
                            .first_row = first - 1,
                            .most_rows = most,
                            .first_place = first_place});
      if (first >= count) continue;
      const std::uint32_t size = std::min(most, count - first);
      cpu_chunks.push_back({reinterpret_cast<const std::byte*>(&rows[first].key), &entities[first], size});
      for (std::uint32_t row = 0; row < size; ++row) places.push_back(first_place + row);
    }
    const DeviceAddress size_words[] = {size_buffer.address()};
    const Use uses[] = {key_buffer.use(Access::read), entity_buffer.use(Access::read), size_buffer.use(Access::read)};
    on_cpu.build(Cells::of(cell_size, dimensions, count), {.chunks = cpu_chunks, .key_stride = sizeof(Padded)},
                 *workers);
    on_gpu.build(cell_size, dimensions,
                 {.chunks = gpu_chunks,
                  .key_stride = sizeof(Padded),
                  .sizes = std::span(size_words).first(unborn != 0 ? 1 : 0),
                  .uses = uses});
  }

  std::vector<std::uint32_t> brute_force(const Query& query) const {
    std::vector<std::uint32_t> found;
    const double radius = query.radius;
    for (std::uint32_t row = 0; row < points.size(); ++row) {
      const double x = double{points[row].x} - query.centre.x;
      const double y = double{points[row].y} - query.centre.y;
      const double z = double{points[row].z} - query.centre.z;
      const double square = x * x + y * y + z * z;
      if (std::isfinite(square) && radius >= 0 && square <= radius * radius) found.push_back(row);
    }
    return found;
  }

  std::vector<Neighbour> search_cpu(const Query& query) const {
    std::vector<Neighbour> found;
    for (const Neighbour other : Neighbours<void>(on_cpu.view()).within(query.centre, query.radius)) {
      found.push_back(other);
    }
    return found;
  }

  void expect_sides_agree(const std::vector<Query>& queries) {
    Buffer query_buffer = buffer_of(queries);
    std::vector<Answer> answers(queries.size());
    Buffer answer_buffer = buffer_of(answers);
    const struct {
      GpuView grid;
      DeviceAddress queries, answers;
      std::uint64_t count;
    } push{on_gpu.view(), query_buffer.address(), answer_buffer.address(), queries.size()};
    const Use uses[] = {on_gpu.use(), query_buffer.use(Access::read), answer_buffer.use(Access::write)};
    probe.dispatch({.groups = std::uint32_t(queries.size() + 63) / 64, .push = bytes_of(push), .uses = uses});
    read_now(answer_buffer, std::as_writable_bytes(std::span(answers)));

    for (std::size_t number = 0; number < queries.size(); ++number) {
      Answer expected;
      for (const Neighbour& other : search_cpu(queries[number])) {
        const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(other.position);
        ++expected.count;
        expected.digest = expected.digest * 31 + other.entity.index + other.entity.generation * 3 + bits[0] * 5 +
                          bits[1] * 7 + bits[2] * 11;
      }
      ASSERT_EQ(answers[number].count, expected.count) << "query " << number;
      ASSERT_EQ(answers[number].digest, expected.digest) << "query " << number;
    }
  }

  /// Returns how many neighbours there were in all.
  std::size_t expect_right(const std::vector<Query>& queries) {
    std::size_t total = 0;
    for (std::size_t number = 0; number < queries.size() && !HasFailure(); ++number) {
      std::vector<std::uint32_t> found;
      for (const Neighbour& other : search_cpu(queries[number])) {
        found.push_back(other.entity.index);
        EXPECT_TRUE(other.position == points[other.entity.index]);
      }
      std::ranges::sort(found);
      EXPECT_EQ(found, brute_force(queries[number])) << "query " << number;
      total += found.size();
    }
    expect_sides_agree(queries);
    return total;
  }

  /// The GPU's places must name the CPU's points, in order, then the rows whose keys are not finite, and then nothing.
  void expect_same_order() {
    Buffer copy(gpu, {.size = std::uint64_t{on_gpu.most_rows()} * 4});
    const Use uses[] = {on_gpu.use(), copy.use(Access::write)};
    const Copy regions[] = {{on_gpu.places(), copy.address(), copy.size()}};
    gpu_of(gpu).commands.declare(uses);
    gpu_of(gpu).commands.copy(regions);
    std::vector<std::uint32_t> sorted(on_gpu.most_rows());
    read_now(copy, std::as_writable_bytes(std::span(sorted)));

    const View& view = on_cpu.view();
    std::vector<std::uint32_t> expected;
    expected.reserve(places.size());
    for (std::uint32_t at = 0; at < view.starts[view.cells.buckets()]; ++at) {
      expected.push_back(places[view.entities[at].index]);
    }
    for (std::size_t row = 0; row < points.size(); ++row) {
      if (!std::isfinite(glm::length(glm::dvec3(points[row])))) expected.push_back(places[row]);
    }
    expected.resize(sorted.size());
    EXPECT_TRUE(sorted == expected);
  }

  template <class T>
  Buffer buffer_of(const std::vector<T>& values) {
    Buffer buffer(gpu, {.size = values.size() * sizeof(T)});
    upload(buffer, std::as_bytes(std::span(values)));
    return buffer;
  }

  std::shared_ptr<Executor> workers = make_executor(3);
  CpuGrid on_cpu;
  GpuGrid on_gpu{gpu_of(gpu), "grid"};
  Pipeline probe{gpu, {.spirv = probe_spirv}};
  std::vector<glm::vec3> points;
  std::vector<std::uint32_t> places;
};

TEST_F(GridSearch, FindsWhatBruteForceFindsAtAnyRadiusAsItGrowsAndShrinks) {
  for (const std::size_t count : {1, 200, 1025, 9000, 3000}) {  // Lavapipe's loop limit ends a search at 14,000.
    const auto keys = lattice_points(count, {9, 9, 9});
    build(keys, 1.5f);
    const auto centres = std::span(keys).first(std::min<std::size_t>(count, 40));
    EXPECT_GT(expect_right(around(centres, {0, 0.625f, 1.5f, 3.75f})), 0u);
    EXPECT_GT(expect_right(around(centres.first(1), {12, 100, 1e12f, 1e30f, infinity})), 4 * count);
    expect_same_order();
  }
}

TEST_F(GridSearch, FindsNothingInAnEmptyGrid) {
  build({}, 1);
  EXPECT_EQ(expect_right({{{}, 1}, {{}, infinity}}), 0u);
  build(lattice_points(500, {1, 1, 1}), 1);
  build({}, 1);
  EXPECT_EQ(expect_right({{{}, 1}, {{}, infinity}}), 0u);
}

TEST_F(GridSearch, IgnoresTheWordAfterATwoDimensionalKey) {
  build(lattice_points(4000, {30, 30, 30}), 2, 2);
  EXPECT_GT(expect_right(around(std::span(points).first(60), {0, 2, 5, 20})), 10'000u);
  EXPECT_GT(expect_right({{{0, 0, 3}, 5}}), 0u);
  expect_same_order();
}

// With few buckets and wide searches, the lines of one search share buckets and wrap around the ring.
TEST_F(GridSearch, FindsEachPointOnceWhereLinesOverlap) {
  const auto keys = lattice_points(256, {3, 3, 3}, {-70'000, 512, 9});
  build(keys, 1);
  EXPECT_GT(expect_right(around(keys, {1, 2.5f})), 5000u);
}

TEST_F(GridSearch, GivesNeighboursBySliceOfACellAndThenByRow) {
  const std::vector<glm::vec3> keys{{0, 0, 1}, {1, 0, 0},  {0.125f, 0.25f, 0}, {0, 1, 0},
                                    {0, 0, 0}, {-1, 0, 0}, {0, 0, -1},         {-0.125f, 0, 0}};
  build(keys, 1);
  std::vector<std::uint32_t> order;
  for (const Neighbour& other : search_cpu({{}, 1})) order.push_back(other.entity.index);
  EXPECT_THAT(order, testing::ElementsAre(6, 5, 7, 2, 4, 1, 3, 0));
  expect_sides_agree({{{}, 1}});
}

TEST_F(GridSearch, SurvivesKeysCentresAndRadiiThatAreHugeOrNotFinite) {
  constexpr float largest = std::numeric_limits<float>::max();
  std::vector<glm::vec3> keys = lattice_points(300, {2, 2, 2});
  for (const float odd : {not_a_number, infinity, -infinity, largest, -largest, 3e9f, -3e9f, 1e15f, 0x1p30f}) {
    keys.insert(keys.end(), {{odd, 0, 0}, {0, odd, 1}, {1, 1, odd}, {odd, odd, odd}, {odd, 0.5f, 0}});
  }
  for (const float cell_size : {1.0f, 1e-12f, 1e12f}) {
    build(keys, cell_size);
    expect_right(around(std::span(keys).subspan(290), {0, -0.0f, 1, 3e5f, infinity, -1, -infinity, not_a_number}));
    expect_same_order();
  }
}

TEST_F(GridSearch, SidesAgreeOnDistancesThatRound) {
  std::mt19937 random(5);
  std::normal_distribution<float> normal;
  const glm::vec3 centre{0.3f, -0.7f, 0.1f};
  std::vector<glm::vec3> keys{{-1e-42f, 1e-42f, 0}, {1e-20f, 0, 0}, {0, 0, 0}};
  while (keys.size() < 4000) {
    keys.push_back(centre + 1.1f * glm::normalize(glm::vec3{normal(random), normal(random), normal(random)}));
  }
  build(keys, 0.7f);
  EXPECT_THAT(search_cpu({centre, 1.1f}).size(), testing::AllOf(testing::Gt(500u), testing::Lt(3500u)));
  expect_sides_agree({{centre, 1.1f}, {{}, 0}, {{}, 1e-30f}, {{}, 1e-42f}, {{}, -1e-42f}});
}

// The point is more than the radius away, in a cell that the sphere does not touch, and its distance rounds down.
TEST_F(GridSearch, FindsTheSameWhateverTheCellSize) {
  std::vector<glm::vec3> keys(4000, glm::vec3(1e4f));
  keys.front() = {0.5f, 0, 0};
  const Query query{{-3.5f - 0x1p-22f, 0, 0}, 4};
  for (const float cell_size : {100.0f, 1.0f}) {
    build(keys, cell_size);
    EXPECT_EQ(search_cpu(query).size(), 1u);
    expect_sides_agree({query});
  }
}

TEST_F(GridSearch, KeepsTheOrderOfAMillionPointsInOneCell) {
  build(std::vector(1'000'000, glm::vec3(4, 5, 6)), 1);
  std::uint32_t next = 0;
  for (const Entity other : Neighbours<void>(on_cpu.view()).within(glm::vec3(4, 5, 6), 1)) next += other.index == next;
  EXPECT_EQ(next, 1'000'000u);
  expect_same_order();
}

TEST_F(GridSearch, KeepsTheOrderOfPilesOfAnySizeBuildAfterBuild) {
  for (const std::uint32_t count : {40'000, 16'384, 16'385, 39'000}) {
    std::vector<glm::vec3> keys = lattice_points(count, {20, 20, 20});
    for (std::uint32_t row = 0; row < count; ++row) {
      if (row % 7 == 0) keys[row] = {1, 2, 3};                             // From all over.
      if (row % 11 == 0) keys[row].y = not_a_number;                       // Near nothing.
      if (row % 2000 < 250 + row / 2000) keys[row] = {row / 2000, 50, 0};  // Of rows that are side by side.
    }
    build(keys, 1);
    expect_same_order();
  }
}

TEST_F(GridSearch, IsTheSameWhateverBoundTheHostHasOnItsRows) {
  std::vector<glm::vec3> keys = lattice_points(1000, {4, 4, 4});
  std::fill_n(keys.begin() + 500, 300, glm::vec3(1, 1, 1));
  keys[3].x = infinity;
  for (const std::uint32_t unborn : {1, 70'000, 5000}) {
    build(keys, 1, 3, unborn);
    EXPECT_GT(expect_right(around(std::span(keys).first(10), {1, 3, 6, infinity})), 9000u);
    expect_same_order();
  }
}

TEST_F(GridSearch, SortsAlikeOnAnyNumberOfWorkersAndOnTheGpu) {
  const auto keys = lattice_points(300'000, {60, 2, 60});
  for (const std::uint32_t count : {0, 5}) {
    workers = make_executor(count);
    build(keys, 1);
    expect_same_order();
  }
  EXPECT_GT(expect_right(around(std::span(keys).first(20), {1})), 200u);
}

TEST(GridCells, SpreadsTheLinesOfACubeOverTheRing) {
  for (const std::uint32_t side : {7, 20, 51, 100, 160}) {
    std::vector<std::uint32_t> tags(std::size_t{side} * side);
    for (std::uint32_t line = 0; line < tags.size(); ++line) tags[line] = tag_of(line % side, line / side);
    std::ranges::sort(tags);
    const std::uint64_t even = (std::uint64_t{1} << 32) / tags.size();
    for (std::size_t i = 1; i < tags.size(); ++i) ASSERT_GT(tags[i] - tags[i - 1], even / 5) << "side " << side;
  }
}

TEST(GridCells, NoTwoLinesOfOneSearchHaveTheSameTag) {
  std::uint32_t inverse = 1;
  for (int step = 0; step < 5; ++step) inverse *= 2 - tag_per_y * inverse;
  // For each step in z there is one step in y that comes back to the same tag. The box that holds both must be too big.
  std::uint64_t smallest_box = UINT64_MAX;
  for (std::uint32_t z = 1; z < 1u << max_bucket_bits; ++z) {
    const std::uint32_t y = 0 - z * tag_per_z * inverse;
    smallest_box = std::min(smallest_box, (std::uint64_t{std::min(y, 0 - y)} + 1) * (z + 1));
  }
  EXPECT_EQ(tag_of(0 - tag_per_z * inverse, 1), 0u);
  EXPECT_GT(smallest_box, 1u << max_bucket_bits);
}

}  // namespace
}  // namespace throng::detail::grid
