#include "cache/work_pool.hpp"

#include <chrono>

namespace mipfs {

WorkPool::WorkPool(unsigned threads) {
  try {
    while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    if (threads_.empty()) throw;  // fewer threads only take longer
  }
}

WorkPool::~WorkPool() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  work_added_.notify_all();
}

void WorkPool::for_each(size_t count, const Body& body) {
  if (count <= 1) {
    if (count == 1) body(0);
    return;
  }
  Loop loop{count, body};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  work_added_.notify_all();
  while (loop.next < count) run_one(loop, lock);
  loop_finished_.wait(lock, [&] { return loop.finished(); });
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void WorkPool::for_each_watched(size_t count, const Body& body, const std::function<void()>& tick) {
  if (count == 0) return;
  Loop loop{count, body};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  work_added_.notify_all();
  while (!loop_finished_.wait_for(lock, std::chrono::milliseconds(100), [&] { return loop.finished(); })) {
    attempt(loop, lock, tick);
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void WorkPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_added_.wait(lock, [this] { return stopping_ || !loops_.empty(); });
    if (stopping_) return;
    run_one(*loops_.back(), lock);
  }
}

void WorkPool::run_one(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t index = loop.next++;
  if (loop.next == loop.count) std::erase(loops_, &loop);
  ++loop.running;
  attempt(loop, lock, [&] { loop.body(index); });
  --loop.running;
  if (loop.finished()) loop_finished_.notify_all();
}

void WorkPool::attempt(Loop& loop, std::unique_lock<std::mutex>& lock, const std::function<void()>& call) {
  lock.unlock();
  try {
    call();
    lock.lock();
  } catch (...) {
    lock.lock();
    if (!loop.failure) loop.failure = std::current_exception();
    loop.next = loop.count;
    std::erase(loops_, &loop);
  }
}

}  // namespace mipfs
