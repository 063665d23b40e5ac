#include "formats/codecs/oodle/entropy.hpp"
#include "formats/codecs/oodle/fields.hpp"

namespace mipfs::oodle {
namespace {

struct Step {
  size_t copy;
  size_t run;
};

Step two_byte_step(size_t command) {
  if (command >= 0x1000) return {command % 64, command / 64 - 64};
  if (command >= 0x900) return {0, 128 * (command - 0x8FF)};
  return {64 * (command - 0x1FF), 0};
}

}  // namespace

void decode_runs(Bytes work, MutableBytes out) {
  constexpr size_t wide = 16;
  constexpr const char* crossed = "Oodle run-length commands and data cross";
  size_t front = 0;
  size_t back = work.size();
  size_t done = 0;
  uint8_t run_byte = 0;
  while (front < back) {
    const size_t command = work[--back];
    Step step{15 - command % 16, command / 16};
    if (command >= 1 && command < 48) {
      require(front < back, crossed);
      if (command == 1) {
        run_byte = work[front++];
        continue;
      }
      step = two_byte_step(command << 8 | work[--back]);
    }
    require(step.copy <= back - front, crossed);
    uint8_t* const to = out.data() + done;
    if ((step.copy | step.run) < wide && done + 2 * wide <= out.size() && front + wide <= work.size()) {
      std::memcpy(to, work.data() + front, wide);
      std::memset(to + step.copy, run_byte, wide);
    } else {
      require(step.copy + step.run <= out.size() - done, "Oodle runs give more than the {} bytes declared",
              out.size());
      std::memcpy(to, work.data() + front, step.copy);
      std::memset(to + step.copy, run_byte, step.run);
    }
    front += step.copy;
    done += step.copy + step.run;
  }
  require(done == out.size(), "Oodle runs give {} bytes, not the {} declared", done, out.size());
}

}  // namespace mipfs::oodle
