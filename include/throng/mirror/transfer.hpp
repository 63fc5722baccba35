#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "throng/core/bytes.hpp"
#include "throng/gpu/buffer.hpp"

namespace throng {

/// Writes `bytes` at `offset`, both whole words, in program order. A host buffer is written at once, after waiting for
/// any command that still uses it; a device buffer is written through staging. If the call fails, the buffer is as it
/// was. For that, more than 4 MiB, or than a quarter of `staging_bytes`, passes through scratch memory of its size.
void upload(Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset = 0);

/// Reads whole words from `offset`, as the commands issued so far leave them. Blocks until those have finished.
void read_now(const Buffer& buffer, std::span<std::byte> target, std::uint64_t offset = 0);

}  // namespace throng
