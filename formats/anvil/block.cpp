#include "formats/anvil/block.hpp"

#include <algorithm>

#include "formats/codecs/checksum.hpp"
#include "formats/core/limits.hpp"

namespace mipfs::anvil {
namespace {

constexpr uint64_t block_magic = 0x1004FA9957FBAA33;
constexpr uint32_t has_table = 1U << 31;
constexpr size_t checksum_bytes = 4;

// Four times the largest chunk of any game, and enough of the smallest to hold the largest texture.
constexpr uint32_t max_chunk_bytes = 1 << 20;
constexpr uint64_t max_chunks = 2 * max_decoded_bytes / 32768;

struct Header {
  uint16_t version;
  uint8_t codec_id;
  uint32_t largest_chunk;
};

Header read_header(Cursor& in) {
  require(in.u64() == block_magic, "the block magic is missing");
  const uint16_t version = in.u16();
  const uint8_t codec_id = in.u8();
  const uint32_t word = in.u32();
  require((word & has_table) != 0, "the block has no chunk table");
  return {version, codec_id, word & ~has_table};
}

const CodecId* find_codec(const Game& game, const Header& header) {
  const auto found = std::ranges::find(game.codecs, header.codec_id, &CodecId::id);
  return header.version == game.block_version && found != game.codecs.end() ? &*found : nullptr;
}

/// Where a chunk starts. One more row than there are chunks marks the end.
struct Row {
  uint64_t stored_at;
  uint64_t offset;
  Codec codec;
};

Row row_at(const SharedBytes& rows, size_t index) { return load<Row>(rows.data() + index * sizeof(Row)); }
size_t chunk_count(const SharedBytes& rows) { return rows.size() / sizeof(Row) - 1; }

}  // namespace

uint64_t read_number(Cursor& in, size_t bytes) {
  if (bytes == 2) return in.u16();
  return bytes == 4 ? in.u32() : in.u64();
}

bool starts_block(Bytes head) {
  return head.size() >= block_header_bytes && load<uint64_t>(head.data()) == block_magic &&
         (load<uint32_t>(&head[11]) & has_table) != 0;
}

const Game& game_of_block(Bytes head, const Generation* generation) {
  Cursor in(head, "the block header");
  const Header header = read_header(in);
  for (const Game& game : games()) {
    if ((generation == nullptr || generation == game.generation) && find_codec(game, header)) return game;
  }
  fail("block version {} with codec {} belongs to no supported Anvil game", header.version, header.codec_id);
}

Buffer ChunkTable::read(const ByteSource& source, uint64_t offset, const Game& game) {
  const SharedBytes head = source.view(offset, block_header_bytes + game.chunk_count_bytes);
  Cursor in(head.bytes(), "the block header");
  const Header header = read_header(in);
  const CodecId* codec = find_codec(game, header);
  require(codec != nullptr, "block version {} with codec {} does not belong to {}", header.version,
          header.codec_id, game.name);
  const uint64_t count = read_number(in, game.chunk_count_bytes);
  require(count <= max_chunks, "{} chunks are past the limit of {}", count, max_chunks);

  const SharedBytes table = source.view(offset + head.size(), count * 2 * game.chunk_size_bytes);
  Cursor sizes(table.bytes(), "the chunk table");
  const uint32_t largest = std::min(header.largest_chunk, max_chunk_bytes);
  Buffer rows((count + 1) * sizeof(Row));
  Row row{offset + head.size() + table.size(), 0, codec->codec};
  for (size_t index = 0; index < count; ++index) {
    const uint64_t size = read_number(sizes, game.chunk_size_bytes);
    const uint64_t stored_size = read_number(sizes, game.chunk_size_bytes);
    require(size <= largest && stored_size <= 2 * max_chunk_bytes,
            "chunk {} stores {} bytes in {}, where chunks hold at most {}", index, size, stored_size,
            largest);
    row.codec = size == stored_size ? Codec::stored : codec->codec;
    store(rows.data() + index * sizeof(Row), row);
    row.stored_at += checksum_bytes + stored_size;
    row.offset += size;
  }
  store(rows.data() + count * sizeof(Row), row);
  require(row.stored_at <= source.size(), "the block is cut short: its chunks end {} bytes past its entry",
          row.stored_at - source.size());
  return rows;
}

uint64_t ChunkTable::decoded_size() const { return row_at(rows_, chunk_count(rows_)).offset; }
uint64_t ChunkTable::stored_end() const { return row_at(rows_, chunk_count(rows_)).stored_at; }

Chunk ChunkTable::chunk_at(uint64_t offset) const {
  require(offset < decoded_size(), "the block is cut short: it decodes to {} bytes, and byte {} is needed",
          decoded_size(), offset);
  size_t low = 0;
  for (size_t high = chunk_count(rows_); high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (row_at(rows_, middle).offset <= offset ? low : high) = middle;
  }
  const Row row = row_at(rows_, low);
  const Row next = row_at(rows_, low + 1);
  return {row.stored_at, static_cast<uint32_t>(next.stored_at - row.stored_at - checksum_bytes), row.offset,
          static_cast<uint32_t>(next.offset - row.offset), row.codec};
}

Buffer decode_chunk(const ByteSource& source, const Chunk& chunk, size_t wanted, bool checksums) {
  Buffer stored(checksum_bytes + chunk.stored_size);
  source.read(chunk.stored_at, stored);
  const Bytes packed = Bytes(stored).subspan(checksum_bytes);
  if (checksums) {
    const auto declared = load<uint32_t>(stored.data());
    const uint32_t actual = adler32_of(packed, 0);
    require(actual == declared, "the chunk at decoded byte {} fails its checksum: {:08X}, not {:08X}",
            chunk.offset, actual, declared);
  }
  if (chunk.codec == Codec::stored) return stored;

  const CodecTraits& codec = traits_of(chunk.codec);
  if (wanted < chunk.size && codec.decode_start != nullptr) {
    Buffer start(wanted);
    if (codec.decode_start(packed, start)) return start;
  }
  Buffer decoded(chunk.size);
  codec.decode(packed, decoded);
  return decoded;
}

SharedBytes chunk_bytes(const Chunk& chunk, const SharedBytes& decoded) {
  // A raw chunk keeps its checksum in front, which saves a copy.
  return chunk.codec == Codec::stored ? decoded.slice(checksum_bytes, chunk.size) : decoded;
}

}  // namespace mipfs::anvil
