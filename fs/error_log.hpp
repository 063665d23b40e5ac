#pragma once

#include <functional>
#include <mutex>
#include <unordered_set>

#include "fs/tree.hpp"

namespace mipfs {

using LogLine = std::function<void(std::string_view line)>;

/// Turns what a request threw into an errno, and says why in the log. The kernel retries a failed read and
/// programs do too, so each line is written only once.
class ErrorLog {
 public:
  ErrorLog(const Tree& tree, LogLine log) : tree_(tree), log_(std::move(log)) {}

  /// Call it in a `catch` block.
  int report(Node node) noexcept;

 private:
  void log_once(const std::string& line);

  const Tree& tree_;
  LogLine log_;
  std::mutex mutex_;
  std::unordered_set<uint64_t> logged_;  ///< hashes of lines
};

}  // namespace mipfs
