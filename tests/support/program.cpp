#include "tests/support/program.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <sstream>
#include <thread>

namespace mipfs::testing {

Words split(const std::string& text, char separator) {
  Words pieces;
  std::istringstream in(text);
  for (std::string piece; std::getline(in, piece, separator);) pieces.push_back(piece);
  return pieces;
}

void expect_refusal(const Outcome& outcome, int exit_code, const std::string& cause) {
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
  EXPECT_THAT(outcome.err, ::testing::AllOf(::testing::StartsWith("mipfs: "), ::testing::HasSubstr(cause)));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_EQ(outcome.out, "");
}

void hold_still(const Process& process) {
  process.signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(120));
  process.signal(SIGCONT);
}

}  // namespace mipfs::testing
