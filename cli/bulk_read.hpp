#pragma once

#include <atomic>
#include <functional>
#include <span>

#include "formats/core/byte_source.hpp"

namespace mipfs {

/// Reads many textures on several threads, showing the rate and the time left.
class BulkRead {
 public:
  /// `verb` starts the status line.
  BulkRead(std::string_view verb, uint64_t total_bytes, unsigned threads)
      : verb_(verb), total_bytes_(total_bytes), threads_(threads) {}

  /// Calls `work` with runs of neighbouring textures. An exception from it ends the whole run.
  void run(std::span<const uint32_t> textures, const std::function<void(std::span<const uint32_t>)>& work);

  /// Gives `take` all of the source in pieces, and then checks its checksums. Stops early, returning false,
  /// if `take` does.
  static bool stream(const ByteSource& source, const std::function<bool(Bytes)>& take);

  void advance(uint64_t bytes) { done_bytes_ += bytes; }

 private:
  std::string_view verb_;
  uint64_t total_bytes_;
  unsigned threads_;
  std::atomic<uint64_t> done_bytes_ = 0;
};

}  // namespace mipfs
