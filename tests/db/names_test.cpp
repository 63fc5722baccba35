#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "db/fixture.hpp"
#include "support/glsl_words.hpp"

namespace throng::test {
namespace {

class Naming : public DbTest {
 protected:
  /// Names, each with its spelling by the rule in docs/tables.md.
  static std::vector<std::pair<std::string, std::string>> spellings() {
    std::vector<std::pair<std::string, std::string>> all{{"gl_Position", "n_gl_Position"},
                                                         {"GL_core_profile", "n_GL_core_profile"},
                                                         {"__LINE__", "_LINE_"},
                                                         {"two__words", "two_words"},
                                                         {"VULKAN", "VULKAN_"},
                                                         {"3rd", "n_3rd"},
                                                         {"größe", "gr_e"},
                                                         {"x \"y\"\n#error */ z", "x_y_error_z"}};
    for (const std::string& word : glsl_keywords()) all.emplace_back(word, word + "_");
    return all;
  }

  /// Runs the pass over one row of zeros, and gives that row.
  static std::vector<int> run_once(AnyTable& table, std::size_t words, FunctionRef<void()> run) {
    std::vector<int> values(words);
    const Row row = table.add_bytes(std::as_bytes(std::span(values)));
    run();
    table.read_bytes_now(row, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  static std::vector<int> one_to(std::size_t last) {
    std::vector<int> numbers;
    while (numbers.size() < last) numbers.push_back(static_cast<int>(numbers.size()) + 1);
    return numbers;
  }

  const Schema number = schema_of<int>();
};

}  // namespace

TEST_F(Naming, AFieldAParameterOrAnEnumValueCanHaveAnyName) {
  auto names = spellings();
  for (const std::string& word : glsl_taken_names()) {
    if (word != "row" && word != "self") names.emplace_back(word, word);
  }
  const std::vector<int> numbers = one_to(names.size());
  ComputeOptions options;
  std::vector<Schema::Enumerator> values;
  std::vector<std::span<const std::byte>> arguments;
  for (const auto& [name, glsl] : names) {
    arguments.push_back(bytes_of(numbers[values.size()]));
    values.push_back({name, 1000});
    options.parameters.push_back({name, number});
    options.body += fmt::format("row.{0} = {0};\n", glsl);
  }
  std::vector<Schema::Member> fields = options.parameters;
  fields.back().type = Schema::enumeration("in", Scalar::int32, values);
  options.body += "row.in_ += in_in + in_gl_Position + in_two_words + in_x_y_error_z - 4 * in_min;";
  AnyTable& table = db.table("words", Schema::structure("Words", fields));
  options.tables = {writes(table)};
  EXPECT_EQ(run_once(table, names.size(), [&] { db.compute(options).run_bytes(arguments); }), numbers);
}

TEST_F(Naming, AStructCanHaveAnyName) {
  std::vector<std::pair<std::string, std::string>> names{{"gl_PerVertex", "n_gl_PerVertex_"},
                                                         {"game::Unit", "game_Unit"},
                                                         {"game::unit", "game_unit_"},
                                                         {"Two Words", "Two_Words"},
                                                         {"_Unit", "_Unit_"},
                                                         {"Unit", "Unit"},
                                                         {"quat", "quat_"},
                                                         {"VULKAN", "VULKAN_"}};
  for (const auto& words : {glsl_keywords(), glsl_taken_names()}) {
    for (const std::string& word : words) names.emplace_back(word, word + "_");
  }
  std::vector<Schema::Member> fields;
  std::string body;
  for (const auto& [name, glsl] : names) {
    const std::size_t at = fields.size();
    fields.push_back({fmt::format("f{}", at), Schema::array(Schema::structure(name, {{"n", number}}), 1)});
    body += fmt::format("all_set_f{}(self, 0u, {}(min({}, 999)));\n", at, glsl, at + 1);
  }
  AnyTable& table = db.table("all", Schema::structure("All", fields));
  EXPECT_EQ(run_once(table, names.size(), [&] { db.compute(table, body).run(); }), one_to(names.size()));
}

TEST_F(Naming, ATableCanHaveAnyName) {
  auto& sums = db.table<int>("sums");
  ComputeOptions options{
      .tables = {reads(db.table("a \"b\"\n*/ é c", Schema::structure("row", {{"n", number}}))), writes(sums)},
      .body = "int sum = row.n + a_b_c_get_n(self);"};
  db.find_table("a \"b\"\n*/ é c")->add_bytes(bytes_of(100));
  for (const auto& [name, glsl] : {std::pair("in", "in"),
                                   {"sample", "sample"},
                                   {"buffer", "buffer"},
                                   {"gl", "n_gl"},
                                   {"__x__", "_x"},
                                   {"size", "size"},
                                   {"min", "min"},
                                   {"main", "main"}}) {
    auto& table = db.table<int>(name);
    table.add(1);
    options.tables.push_back(reads(table));
    options.body += fmt::format("sum += {0}_get(0u) * int({0}_size());", glsl);
  }
  options.body += "sums_set(0u, sum);";
  EXPECT_EQ(run_once(sums, 1, [&] { db.compute(options).run_bytes({}); }), std::vector{208});
}

TEST_F(Naming, AnOuterFieldKeepsAnAccessorThatANestedOneWouldHaveToo) {
  AnyTable& table =
      db.table("nodes", Schema::structure("Node", {{"kids", schema_of<RowRun>()}, {"kids_count", number}}));
  const auto run = [&] {
    db.compute(table, "row.kids.count = 4u; nodes_set_kids_count(self, int(nodes_get_kids(self).count) + 1);").run();
  };
  EXPECT_EQ(run_once(table, 4, run), (std::vector{0, 0, 4, 5}));
}

TEST_F(Naming, TwoNamesThatBecomeOneAreRefused) {
  const auto refused = [&](const std::string& name, const Schema& schema, std::string_view words) {
    return fails([&] { (void)db.compute(db.table(name, schema), "", reads(lights)); }, ErrorCode::invalid_argument,
                 {words, "rename one"});
  };
  EXPECT_TRUE(refused("a", Schema::structure("A", {{"in", number}, {"in_", number}}), "both 'in_'"));
  EXPECT_TRUE(refused("b", Schema::structure("B", {{"_n", number}, {"n", number}}), "accessor b_get_n"));
  EXPECT_TRUE(refused("c", Schema::enumeration("C", Scalar::int32, {{"a b", 0}, {"a_b", 1}}), "both C_a_b"));
  EXPECT_TRUE(refused("_lights", number, "table 'lights' has the same name"));
}

TEST_F(Naming, AnErrorShowsAControlCharacterAsText) {
  auto& table = db.table<int>("é\x1b[2J\xff");
  EXPECT_TRUE(fails([&] { table.remove(Row{}); }, ErrorCode::stale_handle, {"é\\u001b[2Jÿ"}));
}

}  // namespace throng::test
