#include "fs/decode_ahead.hpp"

#include <algorithm>

namespace mipfs {
namespace {

/// The kernel may fetch this much for a program that only wants a header. Smaller files prove nothing, and
/// decode in less time than it takes to hand them to another thread.
constexpr uint64_t min_bytes = 64 << 10;
/// Two textures are neighbours if they share a folder or lie this close in the order of a walk.
constexpr uint32_t neighbourhood = 256;
constexpr size_t max_readers = 16;
constexpr size_t max_ahead = 256;
constexpr std::chrono::seconds end_of_sweep(2);

void decode(const Tree& tree, uint8_t view, uint32_t index) {
  const Texture texture = tree.install().open(index);
  const Node file{view, index, Node::Kind::texture};
  const Attributes made = tree.attributes(file);
  if (made.is_folder || made.size >= texture.pixels->size() / 2) {
    texture.pixels->prepare();
    return;
  }
  // A thumbnail needs its entry's checksum but few of the chunks, and making it is the way to tell which.
  texture.pixels->verify();
  tree.open(file, texture)->view(0, std::min<uint64_t>(made.size, 256 << 10));
}

}  // namespace

DecodeAhead::DecodeAhead(const Tree& tree, JobQueue& jobs)
    : tree_(tree),
      jobs_(jobs),
      max_bytes_(tree.install().cache_bytes() / 3),
      seen_(tree.install().index().texture_count()) {}

void DecodeAhead::on_read(Node file, uint64_t offset, size_t size) {
  if (!file.shows_pixels()) return;
  const uint64_t file_size = tree_.attributes(file).size;
  if (file_size <= min_bytes) return;

  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now - std::exchange(last_read_, now) > end_of_sweep) {
    finished_.clear();
    ahead_.clear();
    seen_.assign(seen_.size(), false);
    swept_bytes_ = ahead_bytes_ = 0;
  }
  if (offset == 0) on_start(file.index);
  if (offset + size < file_size || !seen_[file.index]) return;
  const std::optional<uint32_t> passed = on_finish(file, tree_.info(file.index).total_bytes());
  lock.unlock();
  try {
    if (passed) tree_.install().open(*passed).pixels->release();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): no concern of this read's
  }
}

void DecodeAhead::on_start(uint32_t texture) {
  // A miss shows that the reader is not taking what lies ready, so that gives way bit by bit.
  if (!seen_[texture] && !ahead_.empty() && ahead_.begin()->first + neighbourhood < texture) {
    forget(ahead_.begin()->first);
  }
  seen_[texture] = true;
  forget(texture);
}

void DecodeAhead::forget(uint32_t texture) {
  if (const auto node = ahead_.extract(texture)) ahead_bytes_ -= node.mapped();
}

std::optional<uint32_t> DecodeAhead::on_finish(Node file, uint64_t bytes) {
  if (std::ranges::find(finished_, file.index) != finished_.end()) return std::nullopt;
  const Index& index = tree_.install().index();
  const uint32_t folder = index.texture(file.index).folder;
  const bool is_sweep = std::ranges::any_of(finished_, [&](uint32_t other) {
    return std::max(other, file.index) - std::min(other, file.index) <= neighbourhood ||
           index.texture(other).folder == folder;
  });
  finished_.push_back(file.index);
  if (finished_.size() > max_readers) finished_.pop_front();
  swept_bytes_ += bytes;
  if (!is_sweep) return std::nullopt;
  plan(file);
  // The last two may still have requests under way, and a texture shown in parts has further files to come.
  if (finished_.size() < 3 || file.kind == Node::Kind::part) return std::nullopt;
  return finished_[finished_.size() - 3];
}

void DecodeAhead::plan(Node file) {
  // The bet grows with the evidence, so copying two files wastes little.
  const uint64_t budget = std::min<uint64_t>(max_bytes_, 4 * swept_bytes_);
  const Index& index = tree_.install().index();
  const uint32_t end = std::min(index.texture_count(), file.index + 1 + neighbourhood);
  for (uint32_t texture = file.index + 1; texture < end; ++texture) {
    if (!queue(file, texture, budget)) return;
  }
}

bool DecodeAhead::queue(Node file, uint32_t texture, uint64_t budget) {
  if (seen_[texture]) return true;
  const TextureInfo info = tree_.info(texture);
  const uint64_t bytes = info.total_bytes();
  if (bytes <= min_bytes || bytes > max_bytes_ || !views()[file.view].shows(info)) return true;
  if (ahead_bytes_ >= budget || ahead_bytes_ + bytes > max_bytes_ || ahead_.size() >= max_ahead) {
    return false;
  }
  seen_[texture] = true;
  ahead_.emplace(texture, bytes);
  ahead_bytes_ += bytes;
  jobs_.add([this, view = file.view, texture] {
    if (const std::scoped_lock lock(mutex_); !ahead_.contains(texture)) return;
    decode(tree_, view, texture);
  });
  return true;
}

}  // namespace mipfs
