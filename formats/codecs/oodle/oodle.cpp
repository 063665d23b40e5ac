// A stream is blocks of 256 KiB of output, and a block is sub-chunks of 128 KiB. A sub-chunk is one byte
// array, or an LZ payload that is built from several.
#include "formats/codecs/oodle/oodle.hpp"

#include <algorithm>

#include "formats/codecs/oodle/arrays.hpp"
#include "formats/codecs/oodle/fields.hpp"
#include "formats/codecs/oodle/payload.hpp"

namespace mipfs {
namespace oodle {
namespace {

constexpr size_t block_size = size_t{1} << 18;
constexpr size_t sub_chunk_size = size_t{1} << 17;

using PayloadDecoder = void (*)(Bytes payload, const SubChunk& chunk);

PayloadDecoder decoder_of(unsigned codec) {
  switch (codec) {
    case 6:
      return decode_kraken;
    case 10:
      return decode_mermaid;
    case 5:
      fail("the Oodle codec LZNA is not supported");
    case 11:
      fail("the Oodle codec BitKnit is not supported");
    case 12:
      fail("the Oodle codec Leviathan is not supported");
    default:
      fail("Oodle codec {} is unknown", codec);
  }
}

void read_plain(Cursor& in, MutableBytes out) { std::ranges::copy(in.bytes(out.size()), out.begin()); }

void decode_sub_chunk(Cursor& in, PayloadDecoder decode_payload, MutableBytes out, size_t position) {
  if (next_byte(in) < 0x80) {
    const size_t size = ArrayReader(out.size()).read_into(in, out, "sub-chunk");
    require(size == out.size(), "an Oodle sub-chunk of {} bytes is an array of {}", out.size(), size);
    return;
  }
  const size_t header = big_endian(in, 3);
  const size_t mode = field(header, 19, 4);
  const size_t size = field(header, 0, 19);
  require(size <= out.size(), "an Oodle sub-chunk of {} bytes is stored in {}", out.size(), size);
  if (size == out.size()) {
    require(mode == 0, "a stored Oodle sub-chunk has mode {}, not 0", mode);
    read_plain(in, out);
  } else {
    require(mode <= 1, "Oodle sub-chunk mode {} is unknown", mode);
    decode_payload(in.bytes(size), {.out = out, .position = position, .delta_literals = mode == 0});
  }
}

void decode_block(Cursor& in, MutableBytes out, size_t position) {
  const uint8_t flags = in.u8();
  require(field(flags, 0, 6) == 0x0C, "an Oodle block cannot start with the byte {:#04x}", flags);
  const uint8_t codec = in.u8();
  const PayloadDecoder decode_payload = decoder_of(codec & 0x7FU);
  if (flags & 0x40) {
    read_plain(in, out);
    return;
  }

  const size_t header = big_endian(in, 3);
  if (header == 0x07FFFF) {
    std::memset(out.data(), in.u8(), out.size());
    return;
  }
  const size_t size = field(header, 0, 18) + 1;
  require(size != block_size, "Oodle quantum header {:#08x} is unknown", header);
  require(size <= out.size(), "an Oodle block of {} bytes is stored in {}", out.size(), size);
  if (codec & 0x80) in.skip(3);  // a checksum, by a function that is not public
  if (size == out.size()) {
    read_plain(in, out);
    return;
  }

  Cursor quantum(in.bytes(size), "an Oodle quantum");
  for (size_t done = 0; done < out.size(); done += sub_chunk_size) {
    decode_sub_chunk(quantum, decode_payload, piece_at(out, done, sub_chunk_size), position + done);
  }
  require_used_up(quantum.remaining(), "quantum bytes");
}

}  // namespace
}  // namespace oodle

void decode_oodle(Bytes packed, MutableBytes out) {
  Cursor in(packed, "the Oodle stream");
  for (size_t done = 0; done < out.size(); done += oodle::block_size) {
    oodle::decode_block(in, oodle::piece_at(out, done, oodle::block_size), done);
  }
  oodle::require_used_up(in.remaining(), "stream bytes");
}

}  // namespace mipfs
