#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <stdexcept>

#include "tests/fixtures/memory_install.hpp"

namespace mipfs::fuzz {

std::vector<Target> all_targets() {
  std::vector<Target> all = family_targets();
  std::ranges::copy(decoder_targets(), std::back_inserter(all));
  all.push_back(index_target());
  all.push_back(vdf_target());
  return all;
}

void insist(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

void read_twice(const ByteSource& source) {
  constexpr size_t small = 256 << 10;
  if (source.size() > small) {
    source.view(0, 4096);
    source.view(source.size() - 4096, 4096);
    return;
  }
  const ByteVector whole = testing::read_all(source);
  const size_t step = whole.size() / 3 + 1;
  for (size_t end = whole.size(); end > 0;) {
    const size_t size = std::min(step, end);
    end -= size;
    source.origin(end);
    insist(as_text(source.view(end, size).bytes()) == as_text(whole).substr(end, size),
           "a piece has the same bytes as the whole");
  }
}

}  // namespace mipfs::fuzz
