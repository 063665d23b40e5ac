#include "formats/codecs/oodle/lz.hpp"

namespace mipfs::oodle {

Cursor open_payload(Bytes payload, size_t least_size, const SubChunk& chunk) {
  require(payload.size() >= least_size, "an Oodle payload has {} bytes, fewer than {}", payload.size(),
          least_size);
  Cursor in(payload, "an Oodle payload");
  if (chunk.position == 0) std::memcpy(chunk.out.data(), in.bytes(opening_size).data(), opening_size);
  return in;
}

void copy_match(uint8_t* to, size_t distance, size_t count) {
  // A match that overlaps itself is periodic, so each copy doubles what the next may take.
  const uint8_t* const from = to - distance;
  for (; count > distance; distance *= 2) {
    std::memcpy(to, from, distance);
    to += distance;
    count -= distance;
  }
  std::memcpy(to, from, count);
}

void add_literals(uint8_t* to, const uint8_t* literals, size_t distance, size_t count) {
  const uint8_t* const from = to - distance;
  size_t i = 0;
  if (distance >= 8) {
    for (; i + 8 <= count; i += 8) store(to + i, load<Vector8>(literals + i) + load<Vector8>(from + i));
  }
  for (; i < count; ++i) to[i] = static_cast<uint8_t>(literals[i] + from[i]);
}

}  // namespace mipfs::oodle
