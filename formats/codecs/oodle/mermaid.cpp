#include <array>
#include <vector>

#include "formats/codecs/oodle/lz.hpp"

namespace mipfs::oodle {
namespace {

constexpr size_t half_size = size_t{1} << 16;

/// A sub-chunk is decoded in two halves, each with commands and far matches of its own.
struct Half {
  Bytes commands;
  std::vector<size_t> far_positions;  ///< and a spare one, for `Queue`
};

struct Payload {
  Array literals;
  Array commands;
  Array near_distances;  ///< 16 bits each
  std::array<Half, 2> halves;
  Bytes lengths;
};

Array read_near_distances(Cursor& in, ArrayReader& arrays, size_t limit) {
  Array distances;
  if (const size_t count = in.u16(); count != 0xFFFF) {
    distances.bytes = in.bytes(2 * count);  // the far counts that follow are padding enough for a `Queue`
    return distances;
  }
  const Array high = arrays.read(in, limit, "near distance");
  const Array low = arrays.read(in, limit, "near distance");
  const size_t count = high.bytes.size();
  require(low.bytes.size() == count, "Oodle near distances have {} high bytes and {} low ones", count,
          low.bytes.size());
  uint8_t* const to = distances.allocate(2 * count).data();
  for (size_t i = 0; i < count; i += 8) {
    store(to + 2 * i, __builtin_shufflevector(load<Vector16>(&low.bytes[i]), load<Vector16>(&high.bytes[i]),
                                              0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  }
  return distances;
}

/// Far offsets count back from `start`, where their half begins.
std::vector<size_t> read_far_positions(Cursor& in, size_t count, size_t start) {
  constexpr size_t needs_fourth_byte = 0xC00000;
  require(3 * count <= in.remaining(), "{} Oodle far offsets do not fit into {} bytes", count,
          in.remaining());
  std::vector<size_t> positions(count + 1);
  for (size_t i = 0; i < count; ++i) {
    size_t offset = u24(in);
    if (start >= needs_fourth_byte && offset >= needs_fourth_byte) offset += size_t{in.u8()} << 22;
    require(offset <= start, "an Oodle far offset reaches {} bytes back from position {}", offset, start);
    positions[i] = start - offset;
  }
  return positions;
}

Payload parse(Bytes bytes, const SubChunk& chunk) {
  const size_t size = chunk.out.size();
  Cursor in = open_payload(bytes, 10, chunk);
  ArrayReader arrays(size);
  Payload payload;
  payload.literals = arrays.read(in, size, "literal");
  payload.commands = arrays.read(in, size, "command");
  const Bytes commands = payload.commands.bytes;
  const size_t split = size > half_size ? in.u16() : commands.size();
  require(split <= commands.size(), "the first Oodle half claims {} of {} commands", split, commands.size());
  payload.near_distances = read_near_distances(in, arrays, size / 2);

  const size_t both_counts = u24(in);
  std::array counts{field(both_counts, 12, 12), field(both_counts, 0, 12)};
  for (size_t& count : counts) {
    if (count == 4095) count = in.u16();
  }
  payload.halves[0] = {commands.first(split), read_far_positions(in, counts[0], chunk.position)};
  payload.halves[1] = {commands.subspan(split),
                       read_far_positions(in, counts[1], chunk.position + half_size)};
  payload.lengths = rest_of(in);
  return payload;
}

[[gnu::always_inline]] inline size_t extra_length(Cursor& lengths) {
  const size_t length = lengths.u8();
  return length < 252 ? length : length + 4 * size_t{lengths.u16()};
}

template <bool delta>
void run(const Payload& payload, const SubChunk& chunk) {
  LzWriter<delta> writer(chunk, payload.literals);
  Queue<uint16_t> near(payload.near_distances.bytes.data(), payload.near_distances.bytes.size() / 2,
                       "near distances");
  Cursor lengths(payload.lengths, "the list of Oodle lengths");
  size_t end = 0;
  for (const Half& half : payload.halves) {
    end = std::min(end + half_size, chunk.out.size());
    writer.stop_at(chunk.position + end);
    Queue<size_t> far(half.far_positions.data(), half.far_positions.size() - 1, "far offsets");
    for (const size_t command : half.commands) {
      if (command >= 24) [[likely]] {
        writer.short_command(command % 8, near.take_if(command < 128, writer.distance()),
                             field(command, 3, 4));
      } else if (command > 2) {
        writer.match(writer.position() - far.take(), command + 5);
      } else if (command == 2) {
        writer.template match<64>(writer.position() - far.take(), extra_length(lengths) + 29);
      } else if (command == 1) {
        writer.template match<64>(near.take(), extra_length(lengths) + 91);
      } else {
        writer.literals(extra_length(lengths) + 64);
      }
    }
    writer.fill_with_literals();
    far.finish();
  }
  writer.finish();
  near.finish();
  require_used_up(lengths.remaining(), "length bytes");
}

}  // namespace

void decode_mermaid(Bytes payload, const SubChunk& chunk) {
  (chunk.delta_literals ? run<true> : run<false>)(parse(payload, chunk), chunk);
}

}  // namespace mipfs::oodle
