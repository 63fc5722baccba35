// Time in integers, so that both processors get the same bits however long a crowd has run.
// A `uvec2` here is a 64-bit count of ticks of 2^-32 s, low word first, in two's complement.

TG_SHARED uvec2 tg_wide_add(uvec2 a, uvec2 b) {
  const uint low = a.x + b.x;
  return uvec2(low, a.y + b.y + (low < a.x ? 1u : 0u));
}

TG_SHARED uvec2 tg_wide_subtract(uvec2 a, uvec2 b) { return uvec2(a.x - b.x, a.y - b.y - (a.x < b.x ? 1u : 0u)); }
TG_SHARED uvec2 tg_wide_negate(uvec2 a) { return tg_wide_subtract(uvec2(0u), a); }
TG_SHARED bool tg_wide_is_negative(uvec2 a) { return a.y >= 0x80000000u; }
TG_SHARED bool tg_wide_less(uvec2 a, uvec2 b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }
TG_SHARED int tg_wide_top_bit(uvec2 a) { return a.y != 0u ? 32 + findMSB(a.y) : findMSB(a.x); }

// By 0 to 63 bits.
TG_SHARED uvec2 tg_wide_shift_left(uvec2 a, int bits) {
  if (bits >= 32) return uvec2(0u, a.x << (bits - 32));
  return uvec2(a.x << bits, (a.y << bits) | ((a.x >> 1) >> (31 - bits)));
}

struct TgDivision {
  uint quotient;  // Its top bit stands for all higher ones too.
  uvec2 remainder;
};

// Unsigned, by a divisor that is not zero.
TG_SHARED TgDivision tg_wide_divide(uvec2 a, uvec2 divisor) {
  uint quotient = 0u;
  for (int bits = tg_wide_top_bit(a) - tg_wide_top_bit(divisor); bits >= 0; --bits) {
    const uvec2 multiple = tg_wide_shift_left(divisor, bits);
    if (tg_wide_less(a, multiple)) continue;
    a = tg_wide_subtract(a, multiple);
    quotient |= 1u << (bits < 31 ? bits : 31);
  }
  return TgDivision(quotient, a);
}

// For a size below 2^31 s. Rounds towards zero.
TG_SHARED uvec2 tg_ticks_in(float size) {
  const uint whole = uint(size);
  return uvec2(uint((size - float(whole)) * 4294967296.0f), whole);
}

// A float alone is too coarse for a time late in a clip: after a minute its steps show in a fast limb.
struct TgSeconds {
  float rounded;  // Rounded down, so that it compares with a key's time as the exact time does.
  float remainder;
};

// For less than 2^24 s either way. The rounding is done here because a device may round its conversions either way.
TG_SHARED TgSeconds tg_seconds_of(uvec2 ticks) {
  const bool negative = tg_wide_is_negative(ticks);
  const int lost_bits = tg_wide_top_bit(negative ? tg_wide_negate(ticks) : ticks) - 23;
  const uint lost = lost_bits > 0 ? ticks.x & (~0u >> (32 - lost_bits)) : 0u;
  const uvec2 kept = uvec2(ticks.x - lost, ticks.y);
  const uvec2 size = negative ? tg_wide_negate(kept) : kept;
  const float tick = 1.0f / 4294967296.0f;
  const float seconds = float(size.y) + float(size.x) * tick;
  return TgSeconds(negative ? -seconds : seconds, float(lost) * tick);
}
