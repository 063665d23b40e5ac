#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mipfs {

/// Runs optional work in the background, first come first served. A job that throws is forgotten: the read
/// that it was meant to speed up will meet the same error, and report it.
class JobQueue {
 public:
  explicit JobQueue(unsigned threads) : max_threads_(threads) {}
  ~JobQueue() { stop(); }
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  /// Threads start only as jobs need them.
  void add(std::function<void()> job);

  void wait_until_idle();

  /// Drops the waiting jobs and any later ones, and waits for those under way.
  void stop();

 private:
  void work();

  unsigned max_threads_;
  std::mutex mutex_;
  std::condition_variable added_;
  std::condition_variable finished_;
  std::deque<std::function<void()>> jobs_;
  size_t running_ = 0;
  bool stopped_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace mipfs
