#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mipfs {

/// Threads that run loops in parallel. A loop's body may start another: idle threads help with the
/// newest first, so that one huge archive among thousands of small ones keeps every core busy.
class WorkPool {
 public:
  using Body = std::function<void(size_t index)>;

  explicit WorkPool(unsigned threads);
  ~WorkPool();
  WorkPool(const WorkPool&) = delete;
  WorkPool& operator=(const WorkPool&) = delete;

  /// Runs `body` for 0..count, here and on idle threads. The first exception ends the loop, and is
  /// thrown once the calls under way have returned.
  void for_each(size_t count, const Body& body);

  /// The same, but this thread only calls `tick` several times a second.
  void for_each_watched(size_t count, const Body& body, const std::function<void()>& tick);

 private:
  struct Loop {
    size_t count;
    const Body& body;
    size_t next = 0;
    size_t running = 0;
    std::exception_ptr failure{};

    bool finished() const { return next == count && running == 0; }
  };

  void work();
  void run_one(Loop& loop, std::unique_lock<std::mutex>& lock);
  /// Makes the call without the lock. If it throws, the loop starts nothing more.
  void attempt(Loop& loop, std::unique_lock<std::mutex>& lock, const std::function<void()>& call);

  std::mutex mutex_;
  std::condition_variable work_added_;
  std::condition_variable loop_finished_;
  std::vector<Loop*> loops_;  ///< those with indices left to start
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace mipfs
