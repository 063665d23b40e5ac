#include "cli/bulk_read.hpp"

#include <algorithm>

#include "cache/work_pool.hpp"
#include "cli/terminal.hpp"

namespace mipfs {

void BulkRead::run(std::span<const uint32_t> textures,
                   const std::function<void(std::span<const uint32_t>)>& work) {
  // Long runs keep the threads in different folders, and short ones share a few large textures evenly.
  const size_t length = std::clamp<size_t>(textures.size() / (64 * size_t{threads_}), 1, 256);
  StatusLine status;
  WorkPool(threads_).for_each_watched(
      ceil_div(textures.size(), length),
      [&](size_t at) {
        work(textures.subspan(at * length, std::min(length, textures.size() - at * length)));
      },
      [&] { status.show_rate(verb_, done_bytes_, total_bytes_); });
}

bool BulkRead::stream(const ByteSource& source, const std::function<bool(Bytes)>& take) {
  constexpr uint64_t piece_size = 256 << 10;  // stays in the processor's cache
  for (uint64_t offset = 0; offset < source.size(); offset += piece_size) {
    if (!take(source.view(offset, std::min(piece_size, source.size() - offset)))) return false;
  }
  source.verify();
  return true;
}

}  // namespace mipfs
