#include "compute_1.hpp"

namespace compute_page {

using throng::Buffer;

void order_particles(throng::Context& gpu, const Buffer& visible, const Buffer& depths, Buffer& order, Buffer& keys,
                     const Buffer& births, Buffer& starts, throng::BufferWord emitter_count, throng::BufferWord born) {
#include "compute_1.inc"
#include "compute_2.inc"
}

}  // namespace compute_page
