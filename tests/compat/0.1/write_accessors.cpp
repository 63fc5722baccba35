// Run by the build: writes the files that accessors.comp includes.
#include <throng/core/fields.hpp>
#include <throng/db/any_table.hpp>
#include <throng/db/database.hpp>
#include <throng/gpu/use.hpp>
#include <throng/kernel/render.hpp>
#include <throng/shader/glsl_file.hpp>

#include "accessor_types.hpp"

int main() {
  using namespace compat::accessors;
  throng::write_glsl("coins.glsl",
                     throng::table_glsl("coins", throng::schema_of<Coin>(),
                                        {.address = "push.coins", .access = throng::Access::write}, {.page_rows = 64}));
  throng::write_glsl("loot.glsl", throng::render_glsl(loot_query(), "push.loot"));
}
