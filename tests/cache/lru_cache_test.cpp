#include "cache/lru_cache.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <random>
#include <thread>

namespace mipfs {
namespace {

using Cache = LruCache<int, std::string>;

size_t length(const std::string& text) { return text.size(); }

void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(static_cast<size_t>(count));
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
}

TEST(LruCache, DropsTheLeastRecentlyUsedByWeight) {
  Cache cache(10, length);
  cache.get(1, [] { return "aaaa"; });
  cache.get(2, [] { return "bbbb"; });
  EXPECT_EQ(cache.find(1), "aaaa");
  cache.get(3, [] { return "ccc"; });
  EXPECT_EQ(cache.find(2), std::nullopt);
  EXPECT_EQ(cache.get(1, [] { return "loaded again"; }), "aaaa");
  EXPECT_EQ(cache.weight(), 7U);
}

TEST(LruCache, ErasesOneValueAndItsWeight) {
  Cache cache(10, length);
  cache.get(1, [] { return "aaaa"; });
  cache.get(2, [] { return "bb"; });
  cache.erase(1);
  cache.erase(3);
  EXPECT_EQ(cache.find(1), std::nullopt);
  EXPECT_EQ(cache.weight(), 2U);
}

TEST(LruCache, KeepsAValueLargerThanItselfUntilTheNext) {
  Cache cache(2, length);
  cache.get(1, [] { return "oversized"; });
  EXPECT_EQ(cache.find(1), "oversized");
  cache.get(2, [] { return "b"; });
  EXPECT_EQ(cache.weight(), 1U);
}

TEST(LruCache, CallersOfOneKeyShareOneLoad) {
  Cache cache(100, length);
  std::atomic<int> loads = 0;
  std::latch all_started(8);
  on_threads(8, [&](int) {
    all_started.count_down();
    const auto load = [&] {
      all_started.wait();
      ++loads;
      return "value";
    };
    EXPECT_EQ(cache.get(1, load), "value");
  });
  EXPECT_EQ(loads, 1);
}

TEST(LruCache, ASlowLoadHoldsUpNoOtherKey) {
  Cache cache(100, length);
  std::latch both_loading(2);
  on_threads(2, [&](int key) {
    cache.get(key, [&] {
      both_loading.arrive_and_wait();
      return "x";
    });
  });
  EXPECT_EQ(cache.weight(), 2U);
}

TEST(LruCache, AFailedLoadIsNotCachedAndFreesItsWaiters) {
  Cache cache(100, length);
  std::atomic<int> loads = 0;
  std::atomic<int> failures = 0;
  on_threads(8, [&](int) {
    try {
      EXPECT_EQ(cache.get(1, [&] { return ++loads <= 3 ? throw std::runtime_error("no") : "value"; }),
                "value");
    } catch (const std::runtime_error&) {
      ++failures;
    }
  });
  EXPECT_EQ(failures, 3);
  EXPECT_EQ(loads, 4);
}

TEST(LruCache, StaysRightAndBoundedUnderThreads) {
  Cache cache(64, length);
  on_threads(8, [&](int seed) {
    std::mt19937 random(static_cast<unsigned>(seed));
    for (int round = 0; round < 3000; ++round) {
      const size_t key = random() % 30;
      ASSERT_EQ(cache.get(static_cast<int>(key), [&] { return std::string(key, 'x'); }).size(), key);
      ASSERT_LE(cache.weight(), 64U);
    }
  });
}

}  // namespace
}  // namespace mipfs
