#pragma once

#include "formats/anvil/games.hpp"
#include "formats/core/byte_source.hpp"
#include "formats/core/cursor.hpp"

// A block is a header, a table of chunks, and the chunks, which decode independently of each other.
namespace mipfs::anvil {

/// A number whose width, 2, 4 or 8 bytes, depends on the game.
uint64_t read_number(Cursor& in, size_t bytes);

/// What `starts_block` and `game_of_block` need to see.
inline constexpr size_t block_header_bytes = 15;

/// Whether these bytes start a block that has a chunk table. No other kind holds textures.
bool starts_block(Bytes head);

/// The game that writes such a block, within `generation` unless that is null. Throws if there is none.
const Game& game_of_block(Bytes head, const Generation* generation);

struct Chunk {
  uint64_t stored_at = 0;  ///< where its checksum is, which its bytes follow
  uint32_t stored_size = 0;
  uint64_t offset = 0;  ///< among the block's decoded bytes
  uint32_t size = 0;
  Codec codec = Codec::stored;
};

/// Finds the chunks of a block. It lies in one flat buffer, so that the block cache can hold it.
class ChunkTable {
 public:
  /// The table of the block at `offset`, all of which must lie within `source`.
  static Buffer read(const ByteSource& source, uint64_t offset, const Game& game);

  /// `rows` comes from `read`.
  explicit ChunkTable(SharedBytes rows) : rows_(std::move(rows)) {}

  uint64_t decoded_size() const;
  /// Where the block ends in its source.
  uint64_t stored_end() const;
  /// The chunk that holds this decoded byte. Throws if there is none.
  Chunk chunk_at(uint64_t offset) const;

 private:
  SharedBytes rows_;
};

/// Reads a chunk and decodes at least its first `wanted` bytes. Pass the result to `chunk_bytes`.
Buffer decode_chunk(const ByteSource& source, const Chunk& chunk, size_t wanted, bool checksums);

/// The decoded bytes within what `decode_chunk` gave.
SharedBytes chunk_bytes(const Chunk& chunk, const SharedBytes& decoded);

}  // namespace mipfs::anvil
