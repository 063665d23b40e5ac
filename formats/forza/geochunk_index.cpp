#include "formats/forza/geochunk_index.hpp"

#include <algorithm>

#include "formats/forza/entry_scanner.hpp"

namespace mipfs::forza {
namespace {

constexpr size_t header_size = 32;
constexpr uint64_t record_size = 12;
constexpr uint32_t wide_records_flag = 0x100;
/// Forza Horizon 6's largest has 411,013, in pages of 512.
constexpr uint32_t max_entries = 1 << 23;

}  // namespace

GeoChunkIndex::GeoChunkIndex(const ByteSource& file) {
  const SharedBytes header = file.view(0, std::min<uint64_t>(header_size, file.size()));
  Cursor in(header, "the GeoChunk's header");
  require(in.text(4) == "PGZP", "the GeoChunk does not start with PGZP");
  version_ = in.u32();
  require(version_ == 100 || version_ == 101, "GeoChunk version {} is unknown", version_);
  const uint64_t groups_at = in.u32();
  const uint32_t count = in.u32();
  const uint64_t groups = in.u32();
  const uint32_t page_size = in.u32();
  const uint64_t pages = in.u32();
  require((in.u32() & wide_records_flag) == 0, "GeoChunks with 16-byte records are not supported");
  require(count <= max_entries, "{} entries are past the limit of {}", count, max_entries);
  require(page_size > 0 && pages == ceil_div(count, page_size), "{} entries do not make {} pages of {}",
          count, pages, page_size);
  if (count == 0) return;

  const uint64_t pages_at = groups_at + round_up(4 * (groups + 1), 8);
  require(fits(pages_at, 8 * pages + record_size * (count + 1), file.size()),
          "the GeoChunk is cut short: {} bytes cannot hold the table of {} entries", file.size(), count);
  read_records(file, pages_at, count, page_size);

  for (const Record& record : records_) {
    if (record.size > 0) starts_.push_back(record.start);
  }
  starts_.push_back(data_end_);
  // An empty entry may start where the next does, but one that points back shares a stream too.
  if (std::ranges::adjacent_find(starts_, std::greater_equal()) == starts_.end() &&
      std::ranges::is_sorted(records_, {}, &Record::start)) {
    starts_ = std::vector<uint64_t>();
  }
  std::ranges::sort(starts_);
}

void GeoChunkIndex::read_records(const ByteSource& file, uint64_t position, uint32_t count,
                                 uint32_t page_size) {
  records_.reserve(count);
  while (records_.size() < count) {
    const uint64_t in_page = std::min<uint64_t>(page_size, count - records_.size());
    // The extra record closes the table on the last page, and is unused on the others.
    const SharedBytes page = file.view(position, 8 + record_size * (in_page + 1));
    Cursor in(page, "a page of the GeoChunk's table");
    const uint64_t base = in.u64();
    for (uint64_t row = 0; row < in_page; ++row, in.skip(2))
      records_.push_back({base + in.u32(), in.u32(), in.u16()});
    position += in.position();
    data_end_ = base + in.u32();
  }
}

uint64_t GeoChunkIndex::end_of(size_t index) const {
  if (starts_.empty()) return index + 1 < records_.size() ? records_[index + 1].start : data_end_;
  const auto next = std::ranges::upper_bound(starts_, records_[index].start);
  return next == starts_.end() ? data_end_ : *next;
}

PackedEntry GeoChunkIndex::entry(size_t index) const {
  const Record& record = records_.at(index);
  const unsigned method_bits = version_ == 100 ? 14 : 12;
  const uint32_t pad = uint32_t{record.method_and_pad} >> method_bits;
  Codec codec = codec_for(record.method_and_pad & ((1U << method_bits) - 1));
  if (codec == Codec::deflate && version_ == 100) codec = Codec::zlib;
  const uint64_t end = end_of(index);
  require(fits(record.start, pad, end), "the entry starts at {}, after its end at {}", record.start, end);
  return {record.start, end - record.start - pad, record.size, codec};
}

}  // namespace mipfs::forza
