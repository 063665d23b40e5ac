#pragma once

#include <memory>

#include "fs/job_queue.hpp"
#include "fs/tree.hpp"

namespace mipfs {

/// When somebody reads small files in the order of a walk, this hands the next ones to the kernel unasked,
/// which spares each a round trip that costs more than decoding it.
///
/// A push waits, and cannot be killed, while the kernel is asking for the same file. So a batch is pushed
/// from its far end towards the reader, and stops short of it. The files in between are read by request,
/// which also tells how far the reader has come.
class PushAhead {
 public:
  /// Takes a whole file, whose checksums hold.
  using Push = std::function<void(Node file, Bytes bytes)>;

  PushAhead(const Tree& tree, JobQueue& jobs, Push push) : tree_(tree), jobs_(jobs), push_(std::move(push)) {}

  /// Call it as a read arrives.
  void on_read(Node file, uint64_t offset, size_t size);

 private:
  struct Sweep {
    Node latest;                 ///< the last file that the reader asked for
    Node planned;                ///< the last file of the last batch
    std::deque<Node> batches{};  ///< the first file of each that the reader has yet to reach
    size_t files_read = 0;       ///< whole, and by request
    uint64_t largest_file = 0;   ///< among those
  };

  std::shared_ptr<Sweep> sweep_of(Node file);
  bool plan_batch(const std::shared_ptr<Sweep>& sweep);
  void push_batch(const Sweep& sweep, const std::vector<Node>& files, uint64_t max_size);

  const Tree& tree_;
  JobQueue& jobs_;
  Push push_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Sweep>> sweeps_;  ///< the most recently active last
};

}  // namespace mipfs
