#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace mipfs {

/// A thread-safe cache that drops the least recently used values once their weights pass a capacity.
///
/// Values are handed out by copy, so make them shared handles: a dropped one then lives on with its readers.
/// The newest value stays even if it alone passes the capacity, or each read of it would load it again.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class LruCache {
 public:
  using Weigh = size_t (*)(const Value&);

  LruCache(size_t capacity, Weigh weigh) : capacity_(capacity), weigh_(weigh) {}

  /// Does not wait for a load that is under way.
  std::optional<Value> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    return touch(key);
  }

  /// The cached value, or else the result of `load`, which runs without the lock.
  /// Callers of one key share one load. If it throws, nothing is cached and the next of them tries.
  template <typename Load>
  Value get(const Key& key, const Load& load) {
    std::unique_lock lock(mutex_);
    if (auto value = find_or_await(key, lock)) return *std::move(value);

    const auto flight = flights_.emplace(key, std::make_shared<Flight>()).first->second;
    Entries dropped;  // freed without the lock, since that may be slow
    try {
      lock.unlock();
      Value value = load();
      lock.lock();
      flight->value = value;
      insert(key, value, dropped);
      land(key, *flight, lock);
      return value;
    } catch (...) {
      if (!lock) lock.lock();
      land(key, *flight, lock);
      throw;
    }
  }

  /// Leaves a load that is under way alone.
  void erase(const Key& key) {
    Entries dropped;
    const std::scoped_lock lock(mutex_);
    if (const auto found = positions_.find(key); found != positions_.end()) drop(found->second, dropped);
  }

  size_t weight() const {
    const std::scoped_lock lock(mutex_);
    return weight_;
  }

 private:
  struct Entry {
    Key key;
    Value value;
  };
  using Entries = std::list<Entry>;

  /// A load under way. It carries the value to the waiters, as the cache may drop it before they wake.
  struct Flight {
    std::condition_variable landed;
    bool done = false;
    std::optional<Value> value;
  };

  std::optional<Value> touch(const Key& key) {
    const auto found = positions_.find(key);
    if (found == positions_.end()) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  std::optional<Value> find_or_await(const Key& key, std::unique_lock<std::mutex>& lock) {
    while (true) {
      if (auto value = touch(key)) return value;
      const auto found = flights_.find(key);
      if (found == flights_.end()) return std::nullopt;
      const auto flight = found->second;
      flight->landed.wait(lock, [&] { return flight->done; });
      if (flight->value) return flight->value;
    }
  }

  void insert(const Key& key, const Value& value, Entries& dropped) {
    Entries added{{key, value}};
    positions_.emplace(key, added.begin());
    entries_.splice(entries_.begin(), added);
    weight_ += weigh_(value);
    while (weight_ > capacity_ && entries_.size() > 1) drop(std::prev(entries_.end()), dropped);
  }

  void drop(Entries::iterator entry, Entries& dropped) {
    weight_ -= weigh_(entry->value);
    positions_.erase(entry->key);
    dropped.splice(dropped.end(), entries_, entry);
  }

  void land(const Key& key, Flight& flight, std::unique_lock<std::mutex>& lock) {
    flight.done = true;
    flights_.erase(key);
    lock.unlock();
    flight.landed.notify_all();
  }

  size_t capacity_;
  Weigh weigh_;
  mutable std::mutex mutex_;
  size_t weight_ = 0;
  Entries entries_;  ///< newest first
  std::unordered_map<Key, typename Entries::iterator, Hash> positions_;
  std::unordered_map<Key, std::shared_ptr<Flight>, Hash> flights_;
};

}  // namespace mipfs
