#include "formats/codecs/oodle/arrays.hpp"

#include <algorithm>
#include <array>

#include "formats/codecs/oodle/bits.hpp"
#include "formats/codecs/oodle/entropy.hpp"

namespace mipfs::oodle {
namespace {

enum class Kind { raw, tans, huffman, run_length, huffman_in_two_parts, compound };

constexpr size_t max_sources = 63;

}  // namespace

struct ArrayReader::Stored {
  Kind kind;
  Bytes body;
  size_t size;  ///< decoded
};

MutableBytes Array::allocate(size_t size) {
  storage = Buffer(size + padding);
  std::memset(storage.data() + size, 0, padding);
  bytes = {storage.data(), size};
  return {storage.data(), size};
}

Array ArrayReader::read(Cursor& in, size_t limit, const char* what) {
  const Stored stored = read_stored(in, limit, what);
  Array array;
  if (stored.kind == Kind::raw && in.remaining() >= Array::padding) {
    array.bytes = stored.body;
  } else {
    decode(stored, array.allocate(stored.size));
  }
  return array;
}

size_t ArrayReader::read_into(Cursor& in, MutableBytes out, const char* what) {
  const Stored stored = read_stored(in, out.size(), what);
  decode(stored, out.first(stored.size));
  return stored.size;
}

ArrayReader::Stored ArrayReader::read_stored(Cursor& in, size_t limit, const char* what) {
  require(depth_ < max_depth, "Oodle arrays nest more than {} deep", max_depth);
  const bool short_header = next_byte(in) >= 0x80;
  const auto kind = static_cast<Kind>(field(next_byte(in), 4, 3));
  require(kind <= Kind::compound, "Oodle array kind {} is unknown", static_cast<int>(kind));
  size_t body_size = 0;
  size_t size = 0;
  if (kind == Kind::raw) {
    size = body_size = short_header ? field(big_endian(in, 2), 0, 12) : big_endian(in, 3);
    require(size < max_size, "the header {:#08x} of a raw Oodle array has reserved bits set", size);
  } else if (short_header) {
    const uint64_t header = big_endian(in, 3);
    body_size = field(header, 0, 10);
    size = body_size + field(header, 10, 10) + 1;
  } else {
    const uint64_t header = big_endian(in, 5);
    body_size = field(header, 0, 18);
    size = field(header, 18, 18) + 1;
    require(body_size < size, "a coded Oodle array of {} bytes is stored in {}", size, body_size);
  }
  require(size <= limit, "an Oodle {} array has {} bytes, over its limit of {}", what, size, limit);
  require(size <= budget_, "the arrays of an Oodle sub-chunk decode to far more than it could use");
  budget_ -= size;
  return {kind, in.bytes(body_size), size};
}

void ArrayReader::decode(const Stored& stored, MutableBytes out) {
  ++depth_;
  switch (stored.kind) {
    case Kind::raw:
      std::ranges::copy(stored.body, out.begin());
      break;
    case Kind::tans:
      decode_tans(stored.body, out);
      break;
    case Kind::huffman:
    case Kind::huffman_in_two_parts:
      decode_huffman(stored.body, out, stored.kind == Kind::huffman_in_two_parts);
      break;
    case Kind::run_length:
      decode_run_length(stored.body, out);
      break;
    case Kind::compound:
      decode_compound(stored.body, out);
      break;
  }
  --depth_;
}

void ArrayReader::decode_run_length(Bytes body, MutableBytes out) {
  Cursor in(body, "an Oodle run-length array");
  const uint8_t first = next_byte(in);
  if (body.size() == 1) {
    std::memset(out.data(), first, out.size());
  } else if (first == 0) {
    decode_runs(body.subspan(1), out);
  } else {
    const Stored nested = read_stored(in, max_size, "run-length");
    Buffer work(nested.size + in.remaining());
    decode(nested, {work.data(), nested.size});
    std::ranges::copy(rest_of(in), work.data() + nested.size);
    decode_runs(work, out);
  }
}

void ArrayReader::decode_compound(Bytes body, MutableBytes out) {
  require(body.size() >= 6, "a compound Oodle array is stored in {} bytes, fewer than 6", body.size());
  Cursor in(body, "a compound Oodle array");
  const bool interleaved = next_byte(in) >= 0x80;
  const size_t count = field(in.u8(), 0, 7);
  require(count >= 2, "a compound Oodle array has {} members, fewer than 2", count);
  require(!interleaved || count <= max_sources, "an Oodle array interleaves {} sources, more than 63", count);

  Array joined;
  MutableBytes missing = interleaved ? joined.allocate(out.size()) : out;
  std::array<Bytes, max_sources> sources;
  for (size_t i = 0; i < count; ++i) {
    const size_t size = read_into(in, missing, "member");
    if (interleaved) sources[i] = missing.first(size);
    missing = missing.subspan(size);
  }
  require(missing.empty(), "the members of a compound Oodle array lack {} of its {} bytes", missing.size(),
          out.size());
  if (interleaved) interleave(in, std::span(sources).first(count), out);
  require_used_up(in.remaining(), "compound array bytes");
}

/// The sources add up to the size of `out`.
void ArrayReader::interleave(Cursor& in, std::span<Bytes> sources, MutableBytes out) {
  const uint16_t flags = in.u16();
  const bool widths_in_entries = flags >= 0x8000;
  const Array entries = read(in, out.size(), "piece");
  require(entries.bytes.size() >= 2, "an interleaved Oodle array has no pieces");
  const size_t piece_count = entries.bytes.size() - 1;
  const Array widths = widths_in_entries ? Array() : read(in, piece_count, "width");
  require(widths_in_entries || widths.bytes.size() == piece_count, "{} Oodle pieces have {} widths",
          piece_count, widths.bytes.size());
  const auto source_of = [&](size_t i) { return field(entries.bytes[i], 0, widths_in_entries ? 4 : 8); };
  require(source_of(piece_count) == 0, "a list of Oodle pieces ends with source {}, not 0",
          source_of(piece_count));

  BitPair<Order::high_first> lengths(in.bytes(field(flags, 0, 14)));
  size_t done = 0;
  lengths.alternate(widths_in_entries ? piece_count + 1 : piece_count, [&](auto& reader, size_t i) {
    const size_t width = widths_in_entries ? field(entries.bytes[i], 4, 4) : widths.bytes[i];
    require(width <= 16, "the length of an Oodle piece has {} bits, more than 16", width);
    const size_t length = reader.tail(width);
    require(reader.bytes_used() <= lengths.size, "the lengths of Oodle pieces run past their {} bytes",
            lengths.size);
    if (i == piece_count) return;
    require(source_of(i) - 1 < sources.size(), "an Oodle piece names source {} of {}", source_of(i),
            sources.size());
    Bytes& source = sources[source_of(i) - 1];
    require(length <= source.size(), "an Oodle piece takes {} bytes from a source of {}", length,
            source.size());
    std::memcpy(out.data() + done, source.data(), length);
    source = source.subspan(length);
    done += length;
  });
  require_used_up(out.size() - done, "source bytes");
}

}  // namespace mipfs::oodle
