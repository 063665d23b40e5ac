#include "cache/work_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <latch>

namespace mipfs {
namespace {

TEST(WorkPool, RunsEachIndexOfNestedLoopsOnce) {
  WorkPool pool(3);
  std::vector<std::atomic<int>> calls(400);
  pool.for_each_watched(
      20, [&](size_t outer) { pool.for_each(20, [&](size_t inner) { ++calls[outer * 20 + inner]; }); },
      [] {});
  EXPECT_TRUE(std::ranges::all_of(calls, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST(WorkPool, IdleThreadsHelpWithAnInnerLoop) {
  WorkPool pool(3);
  std::latch all_inside(3);
  pool.for_each_watched(
      1, [&](size_t) { pool.for_each(3, [&](size_t) { all_inside.arrive_and_wait(); }); }, [] {});
  EXPECT_TRUE(all_inside.try_wait());
}

TEST(WorkPool, AnExceptionEndsTheLoopAndReachesTheCaller) {
  WorkPool pool(2);
  std::atomic<size_t> calls = 0;
  const auto fail = [&](size_t) {
    ++calls;
    throw std::range_error("no");
  };
  EXPECT_THROW(pool.for_each(1000, fail), std::range_error);
  EXPECT_LE(calls, 3U);
}

}  // namespace
}  // namespace mipfs
