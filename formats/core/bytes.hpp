#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace mipfs {

static_assert(std::endian::native == std::endian::little, "mipfs runs on little-endian machines");

using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

/// For C libraries that take binary data as characters.
inline const char* as_chars(Bytes bytes) { return reinterpret_cast<const char*>(bytes.data()); }

inline std::string_view as_text(Bytes bytes) { return {as_chars(bytes), bytes.size()}; }

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// The bytes of an object that has no padding.
template <typename T>
  requires std::has_unique_object_representations_v<T>
Bytes object_bytes(const T& object) {
  return {reinterpret_cast<const uint8_t*>(&object), sizeof object};
}

/// Four characters as the little-endian number that they spell in a file.
constexpr uint32_t fourcc(std::string_view tag) {
  return uint32_t{static_cast<uint8_t>(tag[0])} | uint32_t{static_cast<uint8_t>(tag[1])} << 8 |
         uint32_t{static_cast<uint8_t>(tag[2])} << 16 | uint32_t{static_cast<uint8_t>(tag[3])} << 24;
}

template <std::unsigned_integral T>
constexpr T byte_swap(T value) {
  if constexpr (sizeof(T) == 8) return __builtin_bswap64(value);
  if constexpr (sizeof(T) == 4) return __builtin_bswap32(value);
  if constexpr (sizeof(T) == 2) return __builtin_bswap16(value);
  return value;
}

/// Unchecked, unaligned and little-endian, for inner loops. Parsers use `Cursor`.
template <typename T>
T load(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void store(uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

template <std::unsigned_integral T>
constexpr T ceil_div(T value, std::type_identity_t<T> step) {
  return value / step + (value % step != 0 ? 1 : 0);
}

template <std::unsigned_integral T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
  return ceil_div(value, step) * step;
}

/// Whether `size` bytes at `offset` lie within `total`, without overflowing.
constexpr bool fits(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

/// Owned bytes that start uninitialised, since a decoder or a read is about to fill them.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size);

  uint8_t* data() { return data_.get(); }
  const uint8_t* data() const { return data_.get(); }
  size_t size() const { return size_; }
  uint8_t* begin() { return data(); }
  uint8_t* end() { return data() + size_; }
  const uint8_t* begin() const { return data(); }
  const uint8_t* end() const { return data() + size_; }

 private:
  struct Free {
    void operator()(uint8_t* bytes) const { std::free(bytes); }
  };
  std::unique_ptr<uint8_t, Free> data_;
  size_t size_ = 0;
};

/// Immutable bytes that keep their owner alive, so that a cache may drop them under a reader.
class SharedBytes {
 public:
  SharedBytes() = default;
  explicit SharedBytes(Buffer buffer);
  SharedBytes(std::shared_ptr<const void> owner, Bytes bytes) : owner_(std::move(owner)), bytes_(bytes) {}

  const uint8_t* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }
  const uint8_t* begin() const { return data(); }
  const uint8_t* end() const { return data() + size(); }
  Bytes bytes() const { return bytes_; }
  SharedBytes slice(size_t offset, size_t size) const { return {owner_, bytes_.subspan(offset, size)}; }

 private:
  std::shared_ptr<const void> owner_;
  Bytes bytes_;
};

}  // namespace mipfs
