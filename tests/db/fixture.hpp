#pragma once

#include <glm/vec3.hpp>

#include "throng/db/database.hpp"
#include "throng/shader/compiler.hpp"

#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace throng::test {

struct Light {
  glm::vec3 position{0};
  float radius = 0;
  glm::vec3 colour{0};
  float age = 0;

  friend bool operator==(const Light&, const Light&) = default;
};
THRONG_FIELDS(Light, position, radius, colour, age);

/// A table of lights in pages of 64 rows, inside a frame.
class DbTest : public GpuTest {
 protected:
  DbTest() { gpu.begin_frame(); }

  /// Light `i` has radius `i`.
  std::vector<Row> add_lights(int count) {
    std::vector<Row> rows;
    rows.reserve(count);
    for (int i = 0; i < count; ++i) rows.push_back(lights.add({.radius = static_cast<float>(i)}));
    return rows;
  }

  Database db{gpu};
  Table<Light>& lights = db.table<Light>("lights", {.page_rows = 64});
};

}  // namespace throng::test
