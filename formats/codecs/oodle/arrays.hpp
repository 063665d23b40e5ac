#pragma once

#include "formats/core/cursor.hpp"

namespace mipfs::oodle {

/// A decoded byte array. `padding` more bytes may be read behind it, so that copies can move in wide steps.
struct Array {
  static constexpr size_t padding = 16;

  /// Allocates `size` bytes for the caller to fill.
  MutableBytes allocate(size_t size);

  Bytes bytes;
  Buffer storage;  ///< empty if `bytes` lie in the stream itself
};

/// Decodes the byte arrays of one sub-chunk. Arrays nest, so it bounds their depth and their total size.
/// `what` names an array in errors.
class ArrayReader {
 public:
  /// Real sub-chunks need a small multiple of their size. The rest of the budget admits the largest array.
  explicit ArrayReader(size_t sub_chunk_size) : budget_(16 * sub_chunk_size + max_size) {}

  /// Refuses an array of more than `limit` bytes. The result may point into the bytes of `in`.
  Array read(Cursor& in, size_t limit, const char* what);
  /// Fills the start of `out`, and returns the size of the array.
  size_t read_into(Cursor& in, MutableBytes out, const char* what);

 private:
  static constexpr size_t max_size = size_t{1} << 18;
  static constexpr int max_depth = 8;

  struct Stored;

  Stored read_stored(Cursor& in, size_t limit, const char* what);
  void decode(const Stored& stored, MutableBytes out);
  void decode_run_length(Bytes body, MutableBytes out);
  void decode_compound(Bytes body, MutableBytes out);
  void interleave(Cursor& in, std::span<Bytes> sources, MutableBytes out);

  size_t budget_;
  int depth_ = 0;
};

}  // namespace mipfs::oodle
