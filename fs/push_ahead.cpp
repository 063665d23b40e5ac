#include "fs/push_ahead.hpp"

#include <algorithm>

namespace mipfs {
namespace {

/// Larger files are worth their round trips.
constexpr uint64_t max_file_size = 128 << 10;
/// Files read whole and in order, before anything is pushed.
constexpr size_t evidence = 4;
/// Files left unpushed between the reader and a push.
constexpr size_t gap = 2;
constexpr size_t max_batch = 96;
constexpr size_t batches_ahead = 3;
constexpr size_t max_sweeps = 16;

}  // namespace

void PushAhead::on_read(Node file, uint64_t offset, size_t size) {
  if (!file.shows_pixels()) return;
  const uint64_t file_size = tree_.attributes(file).size;
  const bool finishes_small_file = offset + size >= file_size && file_size <= max_file_size;
  if (offset != 0 && !finishes_small_file) return;

  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Sweep> sweep = sweep_of(file);
  sweep->latest = file;
  sweep->planned = std::max(sweep->planned, file);
  while (!sweep->batches.empty() && sweep->batches.front() <= file) sweep->batches.pop_front();
  if (!finishes_small_file) return;

  // Somebody who reads only headers gets the smallest files whole, so larger ones need their own evidence.
  sweep->largest_file = std::max(sweep->largest_file, file_size);
  if (++sweep->files_read < evidence) return;
  while (sweep->batches.size() < batches_ahead && plan_batch(sweep)) {
  }
}

std::shared_ptr<PushAhead::Sweep> PushAhead::sweep_of(Node file) {
  const auto found =
      std::ranges::find_if(sweeps_.rbegin(), sweeps_.rend(), [&](const std::shared_ptr<Sweep>& sweep) {
        if (file < sweep->latest || file.view != sweep->latest.view) return false;
        return file <= sweep->planned ||
               (file.index - sweep->planned.index <= max_batch && tree_.next_file(sweep->planned) == file);
      });
  std::shared_ptr<Sweep> sweep;
  if (found != sweeps_.rend()) {
    sweep = *found;
    sweeps_.erase(std::next(found).base());
  } else {
    sweep = std::make_shared<Sweep>(Sweep{file, file});
    if (sweeps_.size() == max_sweeps) sweeps_.pop_front();
  }
  return sweeps_.emplace_back(std::move(sweep));
}

bool PushAhead::plan_batch(const std::shared_ptr<Sweep>& sweep) {
  std::vector<Node> files;
  while (files.size() < std::min(max_batch, 2 * sweep->files_read)) {
    const std::optional<Node> next = tree_.next_file(sweep->planned);
    if (!next) break;
    sweep->planned = files.emplace_back(*next);
  }
  if (files.empty()) return false;
  sweep->batches.push_back(files.front());
  jobs_.add([this, sweep, files = std::move(files), max_size = sweep->largest_file] {
    push_batch(*sweep, files, max_size);
  });
  return true;
}

void PushAhead::push_batch(const Sweep& sweep, const std::vector<Node>& files, uint64_t max_size) {
  const auto reader_is_near = [&](size_t at) {
    const std::scoped_lock lock(mutex_);
    return sweep.latest >= files[at - gap];
  };
  for (size_t at = files.size(); at-- > gap;) {
    if (reader_is_near(at)) return;
    if (tree_.attributes(files[at]).size > max_size) continue;
    const SourcePtr source = tree_.open(files[at]);
    const SharedBytes bytes = source->view(0, source->size());
    source->verify();
    if (!reader_is_near(at)) push_(files[at], bytes);
  }
}

}  // namespace mipfs
