#pragma once

#include <chrono>
#include <map>

#include "fs/job_queue.hpp"
#include "fs/tree.hpp"

namespace mipfs {

/// When somebody reads large textures whole, one after another, this decodes their neighbours into the
/// cache on spare cores. Within a folder the order of the reads does not matter. What the sweep has passed
/// leaves the cache again, since the kernel keeps a copy.
class DecodeAhead {
 public:
  DecodeAhead(const Tree& tree, JobQueue& jobs);

  /// Call it as a read arrives.
  void on_read(Node file, uint64_t offset, size_t size);

 private:
  using Clock = std::chrono::steady_clock;

  void on_start(uint32_t texture);
  /// Returns a texture that the sweep is done with.
  std::optional<uint32_t> on_finish(Node file, uint64_t bytes);
  void plan(Node file);
  bool queue(Node file, uint32_t texture, uint64_t budget);
  void forget(uint32_t texture);

  const Tree& tree_;
  JobQueue& jobs_;
  /// What waits in the cache must outlast as much again that is read meanwhile, so it takes under half.
  uint64_t max_bytes_;
  std::mutex mutex_;
  Clock::time_point last_read_;
  std::deque<uint32_t> finished_;       ///< the last few textures that were read to their ends
  uint64_t swept_bytes_ = 0;            ///< read whole since the sweep began
  std::vector<bool> seen_;              ///< by texture: read or queued during this sweep
  std::map<uint32_t, uint64_t> ahead_;  ///< the sizes of those that are queued or decoded, but not yet read
  uint64_t ahead_bytes_ = 0;
};

}  // namespace mipfs
