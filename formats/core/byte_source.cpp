#include "formats/core/byte_source.hpp"

#include <algorithm>

#include "formats/core/error.hpp"

namespace mipfs {
namespace {

void require_within(uint64_t offset, uint64_t size, uint64_t total) {
  require(fits(offset, size, total), "the data is cut short: it has {} bytes, and {} are needed at {}", total,
          size, offset);
}

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(ByteVector bytes) : ByteSource(bytes.size()), bytes_(std::move(bytes)) {}

  std::string origin(uint64_t offset) const override { return fmt::format("byte {} in memory", offset); }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    std::memcpy(out.data(), bytes_.data() + offset, out.size());
  }

  ByteVector bytes_;
};

class JoinedSource final : public ByteSource {
 public:
  /// `ends` holds the running total of the ranges' sizes.
  JoinedSource(std::vector<Range> ranges, std::vector<uint64_t> ends)
      : ByteSource(ends.empty() ? 0 : ends.back()), ranges_(std::move(ranges)), ends_(std::move(ends)) {}

  void verify() const override { on_each_source(&ByteSource::verify); }
  void prepare() const override { on_each_source(&ByteSource::prepare); }
  void release() const override { on_each_source(&ByteSource::release); }

  std::string origin(uint64_t offset) const override {
    const size_t index = index_of(offset);
    return ranges_.at(index).source->origin(inner_offset(index, offset));
  }

 private:
  void on_each_source(void (ByteSource::*call)() const) const {
    const ByteSource* previous = nullptr;
    for (const Range& range : ranges_) {
      if (std::exchange(previous, range.source.get()) != range.source.get()) (*range.source.*call)();
    }
  }

  size_t index_of(uint64_t offset) const {
    return static_cast<size_t>(std::ranges::upper_bound(ends_, offset) - ends_.begin());
  }

  uint64_t inner_offset(size_t index, uint64_t offset) const {
    return ranges_[index].offset + ranges_[index].size - (ends_[index] - offset);
  }

  void read_range(uint64_t offset, MutableBytes out) const override {
    for (size_t index = index_of(offset); !out.empty(); ++index) {
      const size_t size = std::min<uint64_t>(out.size(), ends_[index] - offset);
      ranges_[index].source->read(inner_offset(index, offset), out.first(size));
      offset += size;
      out = out.subspan(size);
    }
  }

  SharedBytes view_range(uint64_t offset, size_t size) const override {
    const size_t index = index_of(offset);
    if (offset + size > ends_[index]) return ByteSource::view_range(offset, size);
    return ranges_[index].source->view(inner_offset(index, offset), size);
  }

  std::vector<Range> ranges_;
  std::vector<uint64_t> ends_;
};

}  // namespace

void ByteSource::read(uint64_t offset, MutableBytes out) const {
  require_within(offset, out.size(), size_);
  if (!out.empty()) read_range(offset, out);
}

SharedBytes ByteSource::view(uint64_t offset, size_t size) const {
  require_within(offset, size, size_);
  return size == 0 ? SharedBytes() : view_range(offset, size);
}

SharedBytes ByteSource::view_range(uint64_t offset, size_t size) const {
  Buffer buffer(size);
  read_range(offset, buffer);
  return SharedBytes(std::move(buffer));
}

SourcePtr memory_source(ByteVector bytes) { return std::make_shared<MemorySource>(std::move(bytes)); }

SourcePtr join(std::vector<Range> ranges) {
  std::vector<uint64_t> ends;
  ends.reserve(ranges.size());
  uint64_t total = 0;
  for (Range& range : ranges) {
    require_within(range.offset, range.size, range.source->size());
    total += range.size;
    Range* last = ends.empty() ? nullptr : &ranges[ends.size() - 1];
    if (last != nullptr && last->source == range.source && last->offset + last->size == range.offset) {
      last->size += range.size;
      ends.back() = total;
    } else {
      std::swap(ranges[ends.size()], range);
      ends.push_back(total);
    }
  }
  ranges.resize(ends.size());
  return std::make_shared<JoinedSource>(std::move(ranges), std::move(ends));
}

SourcePtr slice(SourcePtr source, uint64_t offset, uint64_t size) {
  if (offset == 0 && size == source->size()) return source;
  return join({{std::move(source), offset, size}});
}

}  // namespace mipfs
