// How a layer changes its clip without a jump while it has weight. It keeps the clips that it is losing, and shares its
// weight out among three parts: an older outgoing clip, a newer one, and its own. The older hands over to the newer,
// and only then the newer to the layer's own. So at most two parts are sampled, and whenever all three are in use one
// has no share yet, and can be replaced. That makes room for any number of interruptions.
//
// The includer supplies a type `TgOutgoing`, through which `tg_outgoing_at` reaches a character's outgoing clips, two
// for each layer. They mean something only for a layer with `tg_layer_hands_over`. Each is a `TgLayer` whose weight
// falls to zero, and is the share of that part and those before it.

const uint tg_older_part = 0u;
const uint tg_newer_part = 1u;
const uint tg_own_part = 2u;

struct TgHandover {
  TgLayer older;
  TgLayer newer;
};

// Those of layer `index`. Lavapipe's time to compile a shader grows with the square of the loads in it, so a function
// that needs them several times loads them once.
TG_SHARED TgHandover tg_handover_at(TgOutgoing outgoing, uint index) {
  const TgHandover handover = {tg_outgoing_at(outgoing, 2u * index), tg_outgoing_at(outgoing, 2u * index + 1u)};
  return handover;
}

TG_SHARED uint tg_first_part(TgLayer layer) {
  return (layer.control & tg_layer_hands_over) != 0u ? tg_older_part : tg_own_part;
}

// Of the weight of a layer that hands over.
TG_SHARED float tg_share_in(TgHandover handover, uint part, uvec2 clock) {
  const float older = min(tg_weight(handover.older, clock), 1.0f);
  const float both = older > 0.0f ? 1.0f : min(tg_weight(handover.newer, clock), 1.0f);
  return part == tg_older_part ? older : part == tg_newer_part ? both - older : 1.0f - both;
}

// Of the weight of `layer`, which is the character's layer `index`.
TG_SHARED float tg_share(TgLayer layer, TgOutgoing outgoing, uint index, uint part, uvec2 clock) {
  if ((layer.control & tg_layer_hands_over) == 0u) return part == tg_own_part ? 1.0f : 0.0f;
  return tg_share_in(tg_handover_at(outgoing, index), part, clock);
}

// A part as a layer of its own, with a weight that does not change.
TG_SHARED TgLayer tg_part_of(TgLayer layer, TgOutgoing outgoing, uint index, uint part, float weight) {
  if (part != tg_own_part) layer = tg_outgoing_at(outgoing, 2u * index + part);
  layer.weight = weight;
  layer.slope = 0.0f;
  return layer;
}

// An additive layer counts for one at most, and so do its parts together.
TG_SHARED float tg_shared_weight(uint control, float weight, float share) {
  return ((control & tg_layer_adds) != 0u ? min(weight, 1.0f) : weight) * share;
}

TG_SHARED TgLayer tg_part_at(TgLayer layer, TgOutgoing outgoing, uint index, uint part, uvec2 clock) {
  const float share = tg_share(layer, outgoing, index, part, clock);
  return tg_part_of(layer, outgoing, index, part, tg_shared_weight(layer.control, tg_weight(layer, clock), share));
}

// Its weight falls by `share` in the `ticks` before `end`, and is then zero.
TG_SHARED TgLayer tg_going_out(TgLayer layer, float share, uvec2 ticks, uvec2 end) {
  layer.weight = 0.0f;
  layer.slope = ticks == uvec2(0u) ? 0.0f : -share / tg_seconds_of(ticks).rounded;
  layer.fade_end = end;
  return layer;
}

// The outgoing clips of a layer whose own clip is to be replaced, in `seconds` from now. What is left of an earlier
// handover comes first, in at most half of that time.
TG_SHARED TgHandover tg_handed_over(TgLayer layer, TgOutgoing outgoing, uint index, uvec2 clock, float seconds) {
  TgHandover next = {layer, layer};
  float left = 0.0f;  // The share of `next.older`.
  if ((layer.control & tg_layer_hands_over) != 0u) {
    const TgHandover last = tg_handover_at(outgoing, index);
    const float own = tg_share_in(last, tg_own_part, clock);
    const bool shows = own > 1e-6f;  // Less is the rounding of a share that starts now.
    next.older = shows ? last.newer : last.older;
    if (!shows) next.newer = last.newer;
    left = shows ? 1.0f - own : tg_share_in(last, tg_older_part, clock);
  }
  const uvec2 ticks = tg_ticks_in(seconds);
  uvec2 wait = tg_ticks_in(seconds * left / (1.0f + left));
  const uvec2 due = tg_wide_subtract(next.older.fade_end, clock);
  if (tg_wide_less(due, wait)) wait = due;
  next.older = tg_going_out(next.older, left, wait, tg_wide_add(clock, wait));
  next.newer = tg_going_out(next.newer, 1.0f, tg_wide_subtract(ticks, wait), tg_wide_add(clock, ticks));
  return next;
}
