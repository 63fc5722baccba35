#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "throng/core/bytes.hpp"
#include "throng/gpu/buffer.hpp"

namespace throng {

/// Writes `bytes` to the buffer at `offset`, in program order. The size and the offset are multiples of 4. A host
/// buffer is written at once, after waiting for any command that still uses it; a device buffer is written through
/// staging.
///
/// If the call fails, the buffer is as it was. To keep that promise, an upload of more than 4 MiB, or of more than a
/// quarter of `staging_bytes`, needs scratch memory of its own size.
void upload(Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset = 0);

/// Reads whole words from `offset`, as the commands issued so far leave them. Blocks until those have finished.
void read_now(const Buffer& buffer, std::span<std::byte> target, std::uint64_t offset = 0);

}  // namespace throng
