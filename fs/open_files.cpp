#include "fs/open_files.hpp"

#include <algorithm>

namespace mipfs {
namespace {

constexpr size_t max_files = 64;
/// Enough for a program that compares two.
constexpr ptrdiff_t max_files_per_reader = 2;
constexpr std::chrono::milliseconds idle_time(250);

}  // namespace

SharedBytes OpenFiles::read(Node file, uint64_t offset, size_t size, int reader) {
  const uint64_t file_size = tree_.attributes(file).size;
  if (offset >= file_size) return {};
  const bool reaches_end = size >= file_size - offset;
  const bool stays_open = file.shows_pixels() && (offset != 0 || !reaches_end);

  const SourcePtr source = stays_open ? find_or_open(file, reader) : tree_.open(file);
  SharedBytes bytes = source->view(offset, std::min<uint64_t>(size, file_size - offset));
  if (reaches_end) source->verify();
  if (stays_open) note_use(file, reaches_end);
  return bytes;
}

template <typename Match>
void OpenFiles::close_if(std::vector<Open>& closed, const Match& match) {
  const auto matching = std::ranges::partition(open_, [&](const Open& open) { return !match(open); });
  std::ranges::move(matching, std::back_inserter(closed));
  open_.erase(matching.begin(), matching.end());
}

SourcePtr OpenFiles::find_or_open(Node file, int reader) {
  std::vector<Open> closed;
  const std::scoped_lock lock(mutex_);
  if (const auto found = std::ranges::find(open_, file, &Open::file); found != open_.end())
    return found->source;

  const Clock::time_point now = Clock::now();
  // A file that another thread holds is in the middle of a long decode, and not idle.
  close_if(closed,
           [&](const Open& open) { return open.source.use_count() == 1 && now - open.used > idle_time; });
  const bool reader_full = std::ranges::count(open_, reader, &Open::reader) >= max_files_per_reader;
  if (reader_full || open_.size() >= max_files) {
    const Node oldest = std::ranges::min_element(open_, {}, [&](const Open& open) {
                          return std::pair(reader_full && open.reader != reader, open.used);
                        })->file;
    close_if(closed, [&](const Open& open) { return open.file == oldest; });
  }
  return open_.emplace_back(Open{file, reader, now, tree_.open(file)}).source;
}

void OpenFiles::note_use(Node file, bool finished) {
  std::vector<Open> closed;
  const std::scoped_lock lock(mutex_);
  if (finished) {
    close_if(closed, [&](const Open& open) { return open.file == file; });
  } else if (const auto found = std::ranges::find(open_, file, &Open::file); found != open_.end()) {
    found->used = Clock::now();
  }
}

void OpenFiles::close_idle() {
  std::vector<Open> closed;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  close_if(closed,
           [&](const Open& open) { return open.source.use_count() == 1 && now - open.used > 4 * idle_time; });
}

size_t OpenFiles::count() const {
  const std::scoped_lock lock(mutex_);
  return open_.size();
}

}  // namespace mipfs
