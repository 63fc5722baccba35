#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "throng/mirror/transfer.hpp"

namespace throng::test {

using Words = std::vector<std::uint32_t>;

inline Words random_words(std::size_t count, std::uint32_t mask = ~0U) {
  std::mt19937 random(count + mask);
  Words words(count);
  for (std::uint32_t& word : words) word = random() & mask;
  return words;
}

template <class T>
Buffer buffer_of(Context& gpu, const std::vector<T>& elements, std::string name = "data") {
  Buffer buffer(gpu, {.name = std::move(name), .size = 4 * elements.size()});
  upload(buffer, std::as_bytes(std::span(elements)));
  return buffer;
}

template <class T = std::uint32_t>
std::vector<T> contents(const Buffer& buffer) {
  std::vector<T> elements(buffer.size() / 4);
  read_now(buffer, std::as_writable_bytes(std::span(elements)));
  return elements;
}

}  // namespace throng::test
