#include <algorithm>
#include <vector>

#include "formats/codecs/oodle/bits.hpp"
#include "formats/codecs/oodle/lz.hpp"

namespace mipfs::oodle {
namespace {

using ExtraBits = BitPair<Order::high_first>;

/// The lists end in a spare item, for `Queue`.
struct Payload {
  Array literals;
  Array commands;
  std::vector<size_t> distances;
  std::vector<uint32_t> lengths;
};

/// A `scale` of 0 stands for the older coding, which has none. Only scales above 1 have remainders.
std::vector<size_t> read_distances(ExtraBits& extra, Bytes codes, size_t scale, Bytes remainders) {
  std::vector<size_t> distances(codes.size() + 1);
  ExtraBits pair = extra;  // a copy that can stay in registers
  if (scale == 0) {
    pair.alternate(codes.size(), [&](auto& reader, size_t i) __attribute__((always_inline)) {
      const size_t code = codes[i];
      distances[i] = code < 240 ? 16 * reader.tail(code / 16 + 4) + code % 16 - 248
                                : reader.tail(code - 236 + 12) + 8'322'816;
    });
  } else {
    pair.alternate(codes.size(), [&](auto& reader, size_t i) __attribute__((always_inline)) {
      const size_t code = codes[i];
      const size_t width = code / 8;
      require(width <= 26, "an Oodle distance has {} extra bits, more than 26", width);
      const size_t quotient = ((8 + code % 8) << width) + reader.bits(width) - 8;
      distances[i] = scale == 1 ? quotient : scale * quotient + remainders[i];
    });
  }
  extra = pair;
  return distances;
}

std::vector<uint32_t> read_lengths(ExtraBits& extra, Bytes codes, size_t long_count) {
  std::vector<uint32_t> lengths(codes.size() + 1);
  size_t found = 0;
  for (size_t i = 0; i < codes.size(); ++i) {
    size_t length = codes[i] + size_t{3};
    if (codes[i] == 255 && found++ < long_count) [[unlikely]] {
      length += found % 2 == 1 ? extra.forward.golomb(6, 12, "long length")
                               : extra.backward.golomb(6, 12, "long length");
    }
    lengths[i] = static_cast<uint32_t>(length);
  }
  require(found == long_count, "an Oodle payload declares {} long lengths and has {}", long_count, found);
  return lengths;
}

Payload parse(Bytes bytes, const SubChunk& chunk) {
  const size_t size = chunk.out.size();
  Cursor in = open_payload(bytes, 13, chunk);
  require(next_byte(in) < 0x80, "the Oodle Kraken variant {:#04x} is unknown", next_byte(in));
  ArrayReader arrays(size);
  Payload payload;
  payload.literals = arrays.read(in, size, "literal");
  payload.commands = arrays.read(in, size, "command");
  const size_t scale = next_byte(in) >= 0x80 ? in.u8() - size_t{127} : 0;
  const Array distance_codes = arrays.read(in, payload.commands.bytes.size(), "distance");
  const size_t count = distance_codes.bytes.size();
  const Array remainders = scale >= 2 ? arrays.read(in, count, "remainder") : Array();
  require(scale < 2 || remainders.bytes.size() == count, "{} Oodle distances have {} remainders", count,
          remainders.bytes.size());
  const Array length_codes = arrays.read(in, size / 4, "length");

  ExtraBits extra(rest_of(in));
  const size_t long_count = extra.backward.golomb(0, 9, "count of long lengths");
  require(long_count <= 512, "an Oodle payload declares {} long lengths, more than 512", long_count);
  payload.distances = read_distances(extra, distance_codes.bytes, scale, remainders.bytes);
  payload.lengths = read_lengths(extra, length_codes.bytes, long_count);
  extra.require_met("distances and lengths");
  return payload;
}

template <bool delta>
void run(const Payload& payload, const SubChunk& chunk) {
  LzWriter<delta> writer(chunk, payload.literals);
  Queue<size_t> distances(payload.distances.data(), payload.distances.size() - 1, "distances");
  Queue<uint32_t> lengths(payload.lengths.data(), payload.lengths.size() - 1, "lengths");
  // The three most recent distances are the writer's and these.
  size_t second = first_distance;
  size_t third = first_distance;
  for (const size_t command : payload.commands.bytes) {
    const size_t literal_count = lengths.take_if(command % 4 == 3, command % 4);
    const size_t choice = command / 64;
    const size_t first = writer.distance();
    const size_t distance =
        select(choice >= 2, distances.take_if(choice == 3, third), select(choice == 1, second, first));
    third = select(choice >= 2, second, third);
    second = select(choice >= 1, first, second);

    const size_t match_code = field(command, 2, 4);
    if (match_code < 15 && literal_count <= 8) [[likely]] {
      writer.short_command(literal_count, distance, match_code + 2);
    } else {
      writer.literals(literal_count);
      writer.match(distance, match_code < 15 ? match_code + 2 : lengths.take() + 14);
    }
  }
  writer.fill_with_literals();
  writer.finish();
  distances.finish();
  lengths.finish();
}

}  // namespace

void decode_kraken(Bytes payload, const SubChunk& chunk) {
  (chunk.delta_literals ? run<true> : run<false>)(parse(payload, chunk), chunk);
}

}  // namespace mipfs::oodle
