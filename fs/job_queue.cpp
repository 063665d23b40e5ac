#include "fs/job_queue.hpp"

namespace mipfs {

void JobQueue::add(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  if (threads_.size() < max_threads_ && threads_.size() <= running_ + jobs_.size()) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      if (threads_.empty()) return;
    }
  }
  jobs_.push_back(std::move(job));
  added_.notify_one();
}

void JobQueue::wait_until_idle() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return jobs_.empty() && running_ == 0; });
}

void JobQueue::stop() {
  std::vector<std::jthread> joined;
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  jobs_.clear();
  joined.swap(threads_);
  added_.notify_all();
}

void JobQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    added_.wait(lock, [this] { return stopped_ || !jobs_.empty(); });
    if (stopped_) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    ++running_;
    lock.unlock();
    try {
      job();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the class
    }
    lock.lock();
    if (--running_ == 0 && jobs_.empty()) finished_.notify_all();
  }
}

}  // namespace mipfs
