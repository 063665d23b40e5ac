#pragma once

#include <chrono>
#include <mutex>

#include "fs/tree.hpp"

namespace mipfs {

/// Serves reads of the tree's files, and keeps the ones that are being read open between requests.
///
/// The kernel is told not to send `open` and `release`, which saves two round trips a file. So a file
/// counts as closed once it was read to its end, its reader has moved on, or it has lain idle. An open file
/// holds its decoded entry, which is how several entries larger than the cache can be read at once.
class OpenFiles {
 public:
  explicit OpenFiles(const Tree& tree) : tree_(tree) {}

  /// Short only at the file's end. A read that gets there throws unless all checksums hold.
  /// `reader` tells apart the threads that are reading.
  SharedBytes read(Node file, uint64_t offset, size_t size, int reader);

  /// Reading closes idle files too; call this now and then for when nobody reads.
  void close_idle();

  size_t count() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Open {
    Node file;
    int reader;
    Clock::time_point used;
    SourcePtr source;
  };

  SourcePtr find_or_open(Node file, int reader);
  void note_use(Node file, bool finished);
  /// Moves the files that match to the result, so that they can be freed without the lock.
  template <typename Match>
  void close_if(std::vector<Open>& closed, const Match& match);

  const Tree& tree_;
  mutable std::mutex mutex_;
  std::vector<Open> open_;
};

}  // namespace mipfs
