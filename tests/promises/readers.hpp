#pragma once

#include <atomic>
#include <thread>

#include "tests/promises/checks.hpp"

namespace mipfs::testing {

using File = Files::value_type;

/// Threads that compare what they read from a mount with the right tree, until they are stopped.
class Readers {
 public:
  Readers(const Sandbox& box, const Files& tree);

  /// Starts a thread that calls `step` over and over.
  void start(std::function<void(Random&)> step);
  void stop();

  /// Afterwards it has the kernel drop the file, so that the daemon must answer the next read too.
  void read(const File& file, size_t offset, size_t size);

  /// From now on a read may fail, but still not give wrong bytes.
  void expect_the_mount_to_end() { mount_is_ending_ = true; }

  const std::vector<const File*>& files() const { return files_; }
  size_t reads() const { return reads_; }
  size_t bytes_read() const { return bytes_read_; }

 private:
  const Sandbox& box_;
  std::vector<const File*> files_;
  std::atomic<bool> mount_is_ending_ = false;
  std::atomic<size_t> reads_ = 0;
  std::atomic<size_t> bytes_read_ = 0;
  std::atomic<size_t> failures_ = 0;
  std::vector<std::jthread> threads_;
};

/// For tests that can be made to run longer.
unsigned number_from_environment(const char* name, unsigned otherwise);

}  // namespace mipfs::testing
