#version 460
layout(push_constant) uniform Push {
  uvec2 verdict;
  uvec2 coins;
  uvec2 loot;
  uvec2 rare;
}
push;

#include "coins.glsl"
#include "loot.glsl"
#include "verdict.glsl"

#if THRONG_LAYOUT_VERSION < 1
#error generated files carry a version
#endif

// The table has a run of two rows, and one more at index 70.
void check_table() {
  const Row first = coins_row_at(0u);
  const RowRun run = RowRun(first, 2u);
  EXPECT(coins_size() == 3u && coins_page_rows == 64u && coins_page_size(1u) == 1u);
  EXPECT(coins_first() == 0u && coins_next(1u) == 70u && coins_next(70u) == no_row);
  EXPECT(coins_contains(70u) && coins_contains(first) && coins_contains(run) && !coins_contains(2u));
  EXPECT(coins_row_at(run, 1u).index == 1u && coins_row_at(2u).generation == 0u);
  EXPECT(coins_get(70u).worth == 5u && coins_get_worth(2u) == 0u && coins_get_sides(70u, 1u) == 2.0);
  EXPECT(coins_get_mint(70u).metal == Metal_gold && coins_get_mint_metal(70u) == 4u);

  coins_set(1u, coins_get(70u));
  coins_set_sides(1u, 0u, 9.0);
  coins_set_mint(1u, Mint(0u));
  coins_set_mint_metal(first, Metal_gold);
  coins_set_sides(first, coins_get_sides(70u));
  coins_set_worth(first, 8u);
  EXPECT(coins_atomic_add_worth(first, 2u) == 8u && coins_atomic_min_worth(first, 6u) == 10u);
  EXPECT(coins_atomic_max_worth(first, 7u) == 6u && coins_atomic_and_worth(first, 5u) == 7u);
  EXPECT(coins_atomic_or_worth(first, 8u) == 5u && coins_atomic_xor_worth(first, 1u) == 13u);
  EXPECT(coins_atomic_exchange_worth(first, 20u) == 12u && coins_atomic_compare_swap_worth(0u, 20u, 21u) == 20u);
}

// The world has two entities, of which the second shines and is rare.
void check_query() {
  const uint rare = loot_has_Rare(0u) ? 0u : 1u;
  const Entity entity = loot_get_Entity(rare);
  EXPECT(uvec2(entity.index, entity.generation) == push.rare);
  EXPECT(loot_size() == 2u && loot_get_Mint(rare).metal == Metal_gold);
  EXPECT(loot_has_Shine(rare) && loot_get_Shine(rare).value == 0.5 && !loot_has_Shine(1u - rare));
}

void main() {
  check_table();
  check_query();
  FINISH(1u);
}
