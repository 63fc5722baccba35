// Playback time. It is worked out in integers, so both processors get the same bits however long a crowd has run.
// A `uvec2` here is a 64-bit count of ticks of 2^-32 s, low word first, in two's complement.

const uint layer_playing = 1u;
const uint layer_looping = 2u;

// A layer as a character's row holds it. Its time is `offset`, plus `rate` times the clock while it plays.
struct LayerState {
  uint clip;  // One more than the index; zero for none.
  float weight;
  float rate;
  uvec2 offset;
  uint flags;
};

SHARED uvec2 wide_add(uvec2 a, uvec2 b) {
  const uint low = a.x + b.x;
  return uvec2(low, a.y + b.y + (low < a.x ? 1u : 0u));
}

SHARED uvec2 wide_subtract(uvec2 a, uvec2 b) { return uvec2(a.x - b.x, a.y - b.y - (a.x < b.x ? 1u : 0u)); }
SHARED uvec2 wide_negate(uvec2 a) { return wide_subtract(uvec2(0u), a); }
SHARED bool wide_is_negative(uvec2 a) { return a.y >= 0x80000000u; }
SHARED bool wide_less(uvec2 a, uvec2 b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }
SHARED int wide_top_bit(uvec2 a) { return a.y != 0u ? 32 + findMSB(a.y) : findMSB(a.x); }

// By 0 to 63 bits.
SHARED uvec2 wide_shift_left(uvec2 a, int bits) {
  if (bits >= 32) return uvec2(0u, a.x << (bits - 32));
  return uvec2(a.x << bits, (a.y << bits) | ((a.x >> 1) >> (31 - bits)));
}

// Unsigned, by a divisor that is not zero.
SHARED uvec2 wide_remainder(uvec2 a, uvec2 divisor) {
  for (int bits = wide_top_bit(a) - wide_top_bit(divisor); bits >= 0; --bits) {
    const uvec2 multiple = wide_shift_left(divisor, bits);
    if (!wide_less(a, multiple)) a = wide_subtract(a, multiple);
  }
  return a;
}

// A float alone is too coarse for a time late in a clip: after a minute its steps show in a fast limb.
struct Seconds {
  float rounded;  // Rounded down, so that it compares with a key's time as the exact time does.
  float remainder;
};

// For less than 2^24 s either way. The rounding is done here because a device may round its conversions either way.
SHARED Seconds seconds_of(uvec2 ticks) {
  const bool negative = wide_is_negative(ticks);
  const int lost_bits = wide_top_bit(negative ? wide_negate(ticks) : ticks) - 23;
  const uint lost = lost_bits > 0 ? ticks.x & (~0u >> (32 - lost_bits)) : 0u;
  const uvec2 kept = uvec2(ticks.x - lost, ticks.y);
  const uvec2 size = negative ? wide_negate(kept) : kept;
  const float tick = 1.0f / 4294967296.0f;
  const float seconds = float(size.y) + float(size.x) * tick;
  return Seconds(negative ? -seconds : seconds, float(lost) * tick);
}

// What the clock adds to a layer's offset. It may wrap, and the offset then makes up for that.
SHARED uvec2 ticks_played(LayerState layer, uvec2 clock) {
  if ((layer.flags & layer_playing) == 0u) return uvec2(0u);
  const float speed = abs(layer.rate);
  const uint whole = uint(speed);
  const uint part = uint((speed - float(whole)) * 4294967296.0f);
  uvec2 ticks = wide_add(wide_product(clock.x, whole), wide_product(clock.y, part));
  ticks = wide_add(ticks, uvec2(wide_product(clock.x, part).y, clock.y * whole));
  return layer.rate < 0.0f ? wide_negate(ticks) : ticks;
}

// From the clip's start, wrapped or clamped.
SHARED uvec2 layer_time(LayerState layer, uvec2 clock, uvec2 duration) {
  const uvec2 time = wide_add(layer.offset, ticks_played(layer, clock));
  if ((layer.flags & layer_looping) == 0u || duration == uvec2(0u)) {
    if (wide_is_negative(time)) return uvec2(0u);
    return wide_less(time, duration) ? time : duration;
  }
  // Complementing maps -1, -2 and so on to 0, 1 and so on, and back.
  if (wide_is_negative(time)) return wide_add(duration, ~wide_remainder(~time, duration));
  return wide_remainder(time, duration);
}
